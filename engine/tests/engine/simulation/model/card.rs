//! Card payments, with the gateway's side of each.

use super::{
    Code, INVALID, Model, NOT_FOUND, Reply, account::Who, card_return::Reason, push, refuse_if, wallet::check_top_up,
};

const WINDOW_SECONDS: i64 = 3_600;
const LEAST_CHARGE: i64 = 100;

#[derive(Clone, Copy, Debug)]
pub enum Command {
    ChargeCard {
        amount: i64,
    },
    TopUpByCard {
        amount: i64,
    },
    PayByCard {
        order: usize,
    },
    /// A forged one names another amount.
    ComeBack {
        payment: usize,
        forged: bool,
    },
    FollowUpWindow {
        payment: usize,
    },
    SendBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It does nothing, and fails.
    Down,
    /// It does the work, and fails.
    Late,
    /// It does the work, and the reply is lost.
    Drop,
    Refuse,
}

/// What is wrong with each of the gateway's calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    pub confirm: Option<Fault>,
    pub cancel: Option<Fault>,
    pub look_up_is_down: bool,
}

/// As Usher has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Open,
    Confirming,
    Paid,
    Failed,
}

/// As the gateway has it.
#[derive(Clone, Copy, PartialEq)]
enum Window {
    Shown,
    Agreed,
    Charged,
    Declined,
}

/// When the gateway is next asked.
#[derive(Clone, Copy, Default)]
pub struct Timer {
    due: i64,
    attempts: u32,
    failing: bool,
}

#[derive(Clone)]
pub struct Payment {
    pub account: usize,
    pub amount: i64,
    pub state: State,
    pub order: Option<usize>,
    window: Window,
    began: i64,
    pub(super) timer: Timer,
}

impl Timer {
    pub(super) fn at(due: i64) -> Self {
        Self { due, ..Self::default() }
    }

    pub(super) fn rings(&mut self, now: i64) -> bool {
        let rings = !(now + 1..=now + 900).contains(&self.due);
        self.attempts += u32::from(rings);
        rings
    }

    /// Ten seconds, doubling up to a quarter of an hour.
    pub(super) fn fail(&mut self, now: i64) {
        self.due = now + (1..self.attempts).fold(10, |pause, _| (2 * pause).min(900));
        self.failing = true;
    }

    pub(super) fn retry(&mut self, now: i64) {
        if self.failing {
            self.due = now;
        }
    }
}

impl Payment {
    fn is_pending(&self) -> bool {
        matches!(self.state, State::Open | State::Confirming)
    }

    /// Whether the buyer has agreed, and the money may still come.
    pub fn is_under_way(&self) -> bool {
        self.is_pending() && matches!(self.window, Window::Agreed | Window::Charged)
    }

    pub fn is_charged(&self) -> bool {
        self.window == Window::Charged
    }

    /// The buyer does so in the gateway's window.
    pub fn agree(&mut self) {
        if self.window == Window::Shown {
            self.window = Window::Agreed;
        }
    }

    fn is_overdue(&self, now: i64) -> bool {
        self.began + WINDOW_SECONDS <= now
    }
}

impl Model {
    pub(super) fn on_card(&mut self, who: Who, command: Command) -> Reply {
        let (amount, order) = match command {
            Command::ChargeCard { amount } => {
                self.admitted(who, who.line).and(self.may_top_up(who)).and(check_top_up(amount))?;
                (amount, None)
            }
            Command::TopUpByCard { amount } => {
                self.may_top_up(who).and(check_top_up(amount)).map(|()| (amount, None))?
            }
            Command::PayByCard { order } => {
                let amount = self.shortfall(who, order)?;
                self.void_windows(order);
                (amount, Some(order))
            }
            Command::ComeBack { payment, forged } => {
                if self.payments.get(payment).filter(|_| !forged).ok_or(NOT_FOUND)?.is_pending() {
                    self.confirm(payment);
                }
                return Ok(vec![(self.payments[payment].state == State::Paid).into()]);
            }
            Command::FollowUpWindow { payment: id } => {
                let payment = self.payments.get(id).ok_or(NOT_FOUND)?;
                who.may_see(payment.account)?;
                if payment.state == State::Open && payment.window == Window::Agreed && !self.gateway.look_up_is_down {
                    self.confirm(id);
                }
                return Ok(vec![]);
            }
            Command::SendBack => return self.send_back(self.payer(who)?),
        };
        let (account, state, window, began) = (who.account()?, State::Open, Window::Shown, self.now);
        push(
            &mut self.payments,
            Payment { account, amount, state, order, window, began, timer: Timer::at(began + 30) },
        );
        Ok(vec![])
    }

    fn payer(&self, who: Who) -> Result<usize, Code> {
        let account = who.account()?;
        refuse_if(!self.takes_cards, "TOP_UP_DISABLED").map(|()| account)
    }

    fn may_top_up(&self, who: Who) -> Result<(), Code> {
        self.payer(who).and(refuse_if(!self.stores_card_money, "TOP_UP_DISABLED"))
    }

    fn shortfall(&self, who: Who, id: usize) -> Result<i64, Code> {
        let (account, order) = (self.payer(who)?, self.own_order(who, id)?);
        refuse_if(!order.tickets.is_empty(), "ALREADY_PAID")?;
        self.may_pay(who, id)?;
        let lack = order.amount() - self.accounts[account].wallet.balance();
        refuse_if(lack <= 0 || order.amount() < LEAST_CHARGE, INVALID).map(|()| lack.max(LEAST_CHARGE))
    }

    pub(super) fn is_being_charged(&self, order: usize) -> bool {
        self.payments.iter().any(|payment| payment.order == Some(order) && payment.state == State::Confirming)
    }

    pub(super) fn void_windows(&mut self, order: usize) {
        for payment in self.payments.iter_mut().filter(|one| one.order == Some(order) && one.state == State::Open) {
            payment.state = State::Failed;
        }
    }

    /// A card is not charged for a hold that is gone, or for someone who is.
    fn is_wanted(&self, id: usize) -> bool {
        let payment = &self.payments[id];
        payment.order.map_or(!self.accounts[payment.account].erased, |order| self.payable(order).is_ok())
    }

    /// Whether it is still pending, once a window with no more use is voided.
    fn review(&mut self, id: usize) -> bool {
        if self.payments[id].state == State::Open && (!self.is_wanted(id) || self.payments[id].is_overdue(self.now)) {
            self.payments[id].state = State::Failed;
        }
        self.payments[id].is_pending()
    }

    fn confirm(&mut self, id: usize) {
        if !self.review(id) {
            return;
        }
        if self.is_wanted(id) {
            let payment = &mut self.payments[id];
            if payment.state == State::Open {
                (payment.state, payment.timer) = (State::Confirming, Timer::at(self.now + 30));
            }
            match (payment.window, self.gateway.confirm) {
                (Window::Agreed, None) => return self.receive(id),
                (Window::Agreed, Some(Fault::Drop | Fault::Late)) => payment.window = Window::Charged,
                (Window::Agreed, Some(Fault::Refuse)) => payment.window = Window::Declined,
                (Window::Agreed, Some(Fault::Down)) => return payment.timer.fail(self.now),
                _ => {}
            }
        }
        self.look_up(id);
    }

    fn look_up(&mut self, id: usize) {
        let payment = &mut self.payments[id];
        match payment.window {
            _ if self.gateway.look_up_is_down => payment.timer.fail(self.now),
            Window::Charged => self.receive(id),
            window if window == Window::Declined || payment.is_overdue(self.now) => payment.state = State::Failed,
            _ => payment.timer = Timer::at(self.now + ((self.now - payment.began) / 4).max(30)),
        }
    }

    fn receive(&mut self, id: usize) {
        let payment = &mut self.payments[id];
        (payment.state, payment.window) = (State::Paid, Window::Charged);
        let Payment { account, amount, order, .. } = *payment;
        match order {
            None => self.accounts[account].wallet.card += amount,
            Some(order) if self.payable(order).is_ok() && self.buy(order, Some(id)).is_ok() => {}
            Some(_) => drop(self.begin_return(id, amount, Reason::NoSeats)),
        }
    }

    pub(super) fn check_payments(&mut self) {
        for id in 0..self.payments.len() {
            if self.payments[id].is_pending() && self.payments[id].timer.rings(self.now) && self.review(id) {
                match self.payments[id].window {
                    Window::Agreed if !self.gateway.look_up_is_down => self.confirm(id),
                    _ => self.look_up(id),
                }
            }
        }
    }
}
