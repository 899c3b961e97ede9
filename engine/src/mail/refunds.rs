//! What letters say of money that goes back: which seats, how much, and where to.

use usher_domain::{
    AccountId, Caller, Code, DateId, Lang, TicketId, Won,
    funding::{CardReturn, ReturnReason, ReturnState},
    seating::Reservation,
    ticket::Ticket,
    wallet::Entry,
    wording::won,
};

use super::wording::{Matter, Opening, priced_seat};
use crate::{Engine, Outcome};

impl Engine {
    /// What a cancellation refunds to the reader, whether or not it has got to their tickets yet.
    pub(super) async fn canceled_sums(&self, date: DateId, reader: Option<AccountId>, lang: Lang) -> Outcome<String> {
        let Some(account) = reader else { return Ok(String::new()) };
        let canceled_at = self
            .look(|views| views.hall(date).and_then(|hall| hall.date.canceled_at).ok_or(Code::ResourceNotFound))
            .await?;
        let mut reservations = self.store.owned::<Reservation>(account, "payment IS NOT NULL", None).await?;
        reservations.retain(|reservation| reservation.date == date);
        reservations.sort_by_key(|reservation| reservation.id);

        let mut seats = String::new();
        let (mut total, mut to_card) = (Won::ZERO, Won::ZERO);
        for reservation in reservations {
            let tickets = self.tickets_of(reservation.ticket_ids()).await?;
            let refunds: Vec<_> = tickets.iter().filter_map(|ticket| ticket.refund).collect();
            let refunds = self.store.index::<Entry>(refunds).await?;
            let refunded: Won = refunds.values().map(|refund| refund.amount).sum();
            let mut waiting = Won::ZERO;
            for ticket in tickets {
                match ticket.refund.and_then(|id| refunds.get(&id)) {
                    Some(refund) if refund.at < canceled_at => continue,
                    Some(_) => to_card = to_card + ticket.to_card,
                    None => waiting = waiting + ticket.price,
                }
                total = total + ticket.price;
                seats += &priced_seat(&ticket.place(), ticket.price, lang);
            }
            to_card = to_card + reservation.to_card(refunded, waiting);
        }
        let sums = [
            (lang.pick("카드로 환불", "Back to your card"), to_card),
            (lang.pick("잔액으로 환불", "Back to your balance"), total - to_card),
        ];
        let sums = sums.iter().filter(|(_, amount)| *amount > Won::ZERO);
        let sums: String = sums.map(|(name, amount)| format!("{name}: {}\n", won(amount.0, lang))).collect();
        Ok(format!("{seats}{sums}\n"))
    }

    pub(super) async fn return_matter(&self, back: CardReturn, lang: Lang) -> Outcome<Matter> {
        let row = self.return_rows(vec![back]).await?.pop().ok_or(Code::Unexpected)?;
        let mut bill = format!("{}: {}\n", lang.pick("금액", "Amount"), won(row.amount.0, lang));
        bill.extend(row.reference.map(|reference| format!("{}: {reference}\n", lang.pick("거래 번호", "Reference"))));
        let site = &self.site.public_url;
        let Some(id) = row.reservation_id else {
            return Ok(Matter { name: None, details: format!("{bill}\n{site}/account") });
        };
        let order = self.order(&Caller::operator(), id).await?;
        let ids: Vec<TicketId> = order.tickets.iter().map(|ticket| ticket.ticket_id).collect();
        let mut tickets = self.tickets_of(ids.into_iter()).await?;
        tickets.retain(|ticket| ticket.card_return == Some(row.key));
        let seats: String = tickets.iter().map(|ticket| priced_seat(&ticket.place(), ticket.to_card, lang)).collect();
        Ok(self.event_matter(&order.event, &format!("{seats}{bill}\n{site}/reservations/{id}")))
    }

    async fn tickets_of(&self, ids: impl Iterator<Item = TicketId>) -> Outcome<Vec<Ticket>> {
        let mut tickets: Vec<Ticket> = self.store.index::<Ticket>(ids).await?.into_values().collect();
        tickets.sort_by_key(|ticket| ticket.id);
        Ok(tickets)
    }
}

/// For a return that failed, or that its reader did not expect.
pub(super) fn unusual_opening(back: &CardReturn) -> Option<Opening> {
    match (back.state, back.reason) {
        (ReturnState::Refused, _) => Some([
            (
                "카드 환불 실패",
                "결제사가 카드 환불을 거절해, 아래 금액을 잔액에 넣어 두었습니다. 예매에 쓰거나, 주최 측에 환불을 요청해 주세요.",
            ),
            (
                "Not sent back to your card",
                "The card gateway refused to send the amount below to your card, so it is in your balance. Spend it on tickets, or ask the organiser to pay it back.",
            ),
        ]),
        (_, ReturnReason::NoSeats) => Some([
            (
                "결제 취소",
                "카드 결제가 확인되었을 때는 좌석을 예매할 수 없어, 결제 금액을 카드로 돌려보냈습니다. 예매는 되지 않았습니다.",
            ),
            (
                "Your payment is sent back",
                "Your card payment came through when the seats could no longer be booked, so it is sent back to your card. Nothing was booked.",
            ),
        ]),
        _ => None,
    }
}
