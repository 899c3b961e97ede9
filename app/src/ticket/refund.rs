//! Giving a ticket back, with the fee shown first.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::{Code, Refusal, TicketId, Won};

use super::{find, seat_name};
use crate::page::{Reply, Visit, redirect};
use crate::paths;
use crate::ui::{self, Form, ToHtml, Tone, time};

pub async fn ask(visit: Visit, Path(id): Path<TicketId>) -> Reply {
    page(&visit, id, None).await
}

/// The form carries the amount that was shown, so a fee that began since is asked about again.
pub async fn confirm(visit: Visit, Path(id): Path<TicketId>, form: Form) -> Reply {
    let amount = Won(form.number("amount")?);
    match visit.engine.refund(&visit.caller, id, Some(amount)).await {
        Ok(_) if amount == Won::ZERO => redirect("/account?done=given-back"),
        Ok(refund) if refund.to_card == Won::ZERO => redirect("/account?done=refund"),
        Ok(refund) if refund.to_card == refund.amount => redirect("/account?done=refund-to-card"),
        Ok(_) => redirect("/account?done=refund-to-both"),
        Err(refusal) => page(&visit, id, Some(&refusal)).await,
    }
}

async fn page(visit: &Visit, id: TicketId, refusal: Option<&Refusal>) -> Reply {
    let (lang, order) = (visit.lang, visit.engine.order_of_ticket(&visit.caller, id).await?);
    let ((ticket, place), event) = (find(&order, id)?, &order.event);
    let when = time::long(event.starts_at, &time::zone(&event.zone_id)?, lang);
    let offer = match ticket.refundable {
        None if ticket.refunded => ui::notice(Tone::Info, Code::TicketRefunded.message(lang)),
        None => ui::notice(Tone::Warn, Code::RefundClosed.message(lang)),
        Some(amount) => {
            let to_card = order.to_card(amount);
            let sums = [
                Some((lang.pick("티켓 가격", "Ticket price"), ticket.price)),
                Some((lang.pick("수수료", "Fee"), ticket.price - amount)),
                (to_card > Won::ZERO).then_some((lang.pick("카드로 돌려받는 금액", "Back to your card"), to_card)),
                (amount > to_card)
                    .then_some((lang.pick("잔액으로 돌려받는 금액", "Back to your balance"), amount - to_card)),
            ];
            let sums = sums.into_iter().flatten();
            let warning = lang.pick(
                "환불하면 이 티켓은 쓸 수 없고, 좌석은 바로 다시 판매됩니다.",
                "The ticket stops working, and its seat goes back on sale at once.",
            );
            let label = match ticket.price == Won::ZERO {
                true => lang.pick("티켓 반납하기", "Give the ticket back").to_owned(),
                false => [lang.pick("", "Refund "), &ui::won(amount, lang), lang.pick(" 환불받기", "")].concat(),
            };
            view! {
                {refusal.map(|refusal| ui::notice(Tone::Bad, &ui::explain(refusal, lang)))}
                {(ticket.price > Won::ZERO).then(|| ui::facts(sums.map(|(name, amount)| (name, ui::won(amount, lang)))))}
                <p class="muted small">{warning}</p>
                <button class="button primary block" name="amount" value=amount.0>{label}</button>
            }
            .html()
        }
    };
    let title = match ticket.price {
        Won::ZERO => lang.pick("티켓 반납", "Give a ticket back"),
        _ => lang.pick("티켓 환불", "Refund a ticket"),
    };
    visit.page(title).narrow().refused(refusal).render(view! {
        {ui::back(&paths::ticket(id), lang.pick("티켓으로", "Keep the ticket"))}
        <h1>{title}</h1>
        <form class="card stack" method="post">
            <div>
                <h2>{&*event.name}</h2>
                <p class="muted small">{format!("{when} · {}", seat_name(place, lang))}</p>
            </div>
            {offer}
        </form>
    })
}
