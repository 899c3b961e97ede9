//! Paying, refunds with their fees, and the door.

use super::{Code, DAY, INVALID, Model, NOT_FOUND, Reply, account::Who, card_return::Reason, push, refuse_if};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Pay {
        order: usize,
    },
    /// `shown` is the amount that the buyer agreed to.
    Refund {
        ticket: usize,
        shown: Option<i64>,
    },
    CheckIn {
        ticket: usize,
        date: usize,
    },
    UndoCheckIn {
        ticket: usize,
    },
}

#[derive(Clone)]
pub struct Ticket {
    pub order: usize,
    pub seat: i64,
    pub price: i64,
    pub used: bool,
    pub refund: Option<i64>,
    to_card: i64,
}

/// What of an order's price is card money, and has not been refunded.
#[derive(Clone, Copy, Default)]
pub struct Paid {
    pub card_payment: Option<usize>,
    pub by_card: i64,
    from_card_pocket: i64,
}

impl Model {
    pub(super) fn on_ticket(&mut self, who: Who, command: Command) -> Reply {
        match command {
            Command::Pay { order } => {
                if self.own_order(who, order)?.tickets.is_empty() {
                    self.may_pay(who, order)?;
                    self.buy(order, None)?;
                    self.void_windows(order);
                }
                Ok(self.receipt(order))
            }
            Command::Refund { ticket, shown } => {
                self.refund(who, ticket, shown).map(|amount| vec![amount, self.tickets[ticket].to_card])
            }
            Command::CheckIn { ticket, date } => {
                who.keeps_the_door()?;
                let ticket = self.tickets.get_mut(ticket).ok_or(NOT_FOUND)?;
                refuse_if(ticket.refund.is_some(), "TICKET_REFUNDED")?;
                refuse_if(self.orders[ticket.order].date != date, "WRONG_DATE")?;
                refuse_if(self.dates[date].canceled, "TICKET_REFUNDED")?;
                refuse_if(std::mem::replace(&mut ticket.used, true), "ALREADY_CHECKED_IN").map(|()| vec![])
            }
            Command::UndoCheckIn { ticket } => {
                who.keeps_the_door()?;
                self.tickets.get_mut(ticket).ok_or(NOT_FOUND)?.used = false;
                Ok(vec![])
            }
        }
    }

    pub(super) fn may_pay(&self, who: Who, order: usize) -> Result<(), Code> {
        self.admitted(who, who.line)?;
        self.admitted(who, self.dates[self.orders[order].date].concert)?;
        self.payable(order)?;
        refuse_if(self.is_being_charged(order), "PAYMENT_IN_PROGRESS")
    }

    pub(super) fn payable(&self, order: usize) -> Result<(), Code> {
        refuse_if(self.state(order) == "LAPSED", "HOLD_EXPIRED")?;
        refuse_if(self.state(order) != "HELD", "RESERVATION_CANCELED")?;
        refuse_if(self.dates[self.orders[order].date].canceled, "SALE_CLOSED")
    }

    /// A purchase ends the buyer's turn.
    pub(super) fn buy(&mut self, order: usize, card_payment: Option<usize>) -> Result<(), Code> {
        self.issue(order, card_payment)?;
        self.end_turn(self.orders[order].account, self.dates[self.orders[order].date].concert);
        Ok(())
    }

    pub(super) fn issue(&mut self, id: usize, card_payment: Option<usize>) -> Result<(), Code> {
        let order = self.orders[id].clone();
        let by_card = card_payment.map_or(0, |payment| self.payments[payment].amount);
        let wallet = &mut self.accounts[order.account].wallet;
        let card_pocket = wallet.card;
        wallet.spend(order.amount() - by_card)?;
        self.orders[id].paid = Paid { card_payment, by_card, from_card_pocket: card_pocket - wallet.card };
        self.concerts[self.dates[order.date].concert].revenue += order.amount();
        for (seat, price) in order.seats.into_iter().zip(order.prices) {
            let ticket = Ticket { order: id, seat, price, used: false, refund: None, to_card: 0 };
            self.orders[id].tickets.push(push(&mut self.tickets, ticket));
        }
        self.write_letter_to(Some(order.account));
        Ok(())
    }

    pub(super) fn receipt(&self, id: usize) -> Vec<i64> {
        let order = &self.orders[id];
        [order.amount()].into_iter().chain(order.tickets.iter().map(|&ticket| ticket as i64)).collect()
    }

    fn refund(&mut self, who: Who, id: usize, shown: Option<i64>) -> Result<i64, Code> {
        let ticket = self.tickets.get(id).ok_or(NOT_FOUND)?;
        who.may_see(self.orders[ticket.order].account)?;
        if let Some(amount) = ticket.refund {
            return Ok(amount);
        }
        let amount = if who.organises().is_ok() { ticket.price } else { self.refundable(id).ok_or("REFUND_CLOSED")? };
        refuse_if(shown.is_some_and(|shown| amount < shown), INVALID)?;
        self.give_back(self.tickets[id].order, &[(id, amount)]);
        Ok(amount)
    }

    /// What its owner would get back now.
    pub fn refundable(&self, id: usize) -> Option<i64> {
        let ticket = Some(&self.tickets[id]).filter(|ticket| ticket.refund.is_none())?;
        let order = &self.orders[ticket.order];
        let date = &self.dates[order.date];
        if date.canceled {
            return Some(ticket.price);
        }
        if ticket.used || date.starts <= self.now {
            return None;
        }
        let was_moved = date.moved.is_some_and(|moved| order.made <= moved);
        let fee = order.fees.iter().filter(|(days, _)| !was_moved && date.starts - self.now < days * DAY).min();
        Some(ticket.price - fee.map_or(0, |(_, percent)| ticket.price * percent / 100))
    }

    pub(super) fn refund_canceled_dates(&mut self) {
        for id in 0..self.orders.len() {
            if self.dates[self.orders[id].date].canceled {
                let live = self.orders[id].tickets.iter().filter(|&&ticket| self.tickets[ticket].refund.is_none());
                self.give_back(id, &live.map(|&ticket| (ticket, self.tickets[ticket].price)).collect::<Vec<_>>());
            }
        }
    }

    /// Each ticket's amount goes first to the card, then to the wallet's card pocket, and then to its other.
    fn give_back(&mut self, id: usize, refunds: &[(usize, i64)]) {
        let order = &mut self.orders[id];
        let (wallet, date, by_card) =
            (&mut self.accounts[order.account].wallet, &self.dates[order.date], order.paid.by_card);
        for &(ticket, amount) in refunds {
            let to_card = amount.min(order.paid.by_card);
            let to_pocket = (amount - to_card).min(order.paid.from_card_pocket);
            order.paid.by_card -= to_card;
            order.paid.from_card_pocket -= to_pocket;
            wallet.card += to_pocket;
            wallet.other += amount - to_card - to_pocket;
            self.concerts[date.concert].revenue -= amount;
            (self.tickets[ticket].refund, self.tickets[ticket].to_card) = (Some(amount), to_card);
        }
        let (reason, to_card) =
            (if date.canceled { Reason::DateCanceled } else { Reason::Refund }, by_card - order.paid.by_card);
        if let Some(payment) = order.paid.card_payment.filter(|_| to_card > 0) {
            self.begin_return(payment, to_card, reason);
        }
    }
}
