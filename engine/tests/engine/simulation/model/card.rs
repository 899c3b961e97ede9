//! Card payments and returns, with the gateway's side of each.

use super::{Code, INVALID, Model, NOT_FOUND, Reply, account::Who, refuse_if, wallet::check_top_up};

const WINDOW_SECONDS: i64 = 3_600;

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
    SendBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It does nothing, and fails.
    Down,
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

/// The gateway is asked less often as a matter ages.
#[derive(Clone, Copy)]
struct Timer {
    began: i64,
    due: i64,
}

#[derive(Clone)]
pub struct Payment {
    pub account: usize,
    pub amount: i64,
    pub state: State,
    order: Option<usize>,
    window: Window,
    returned: i64,
    timer: Timer,
}

#[derive(Clone)]
pub struct Return {
    payment: usize,
    amount: i64,
    /// Whether the gateway has carried it out, which Usher may not know.
    reached_the_card: bool,
    /// Whether it was sent or refused, once Usher knows.
    sent: Option<bool>,
    timer: Timer,
}

impl Timer {
    fn start(now: i64) -> Self {
        Self { began: now, due: now + 30 }
    }

    fn rings(&mut self, now: i64) -> bool {
        let rings = self.due <= now;
        if rings {
            self.due = now + ((now - self.began) / 4).clamp(30, 3_600);
        }
        rings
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

    /// The buyer does so in the gateway's window.
    pub fn agree(&mut self) {
        if self.window == Window::Shown {
            self.window = Window::Agreed;
        }
    }

    fn is_overdue(&self, now: i64) -> bool {
        self.timer.began + WINDOW_SECONDS <= now
    }
}

impl Model {
    pub(super) fn on_card(&mut self, who: Who, command: Command) -> Reply {
        let (amount, order) = match command {
            Command::ChargeCard { amount } => {
                self.admitted(who, who.line).and(self.payer(who)).and(check_top_up(amount))?;
                (amount, None)
            }
            Command::TopUpByCard { amount } => self.payer(who).and(check_top_up(amount)).map(|()| (amount, None))?,
            Command::PayByCard { order } => (self.shortfall(who, order)?, Some(order)),
            Command::ComeBack { payment, forged } => {
                if self.payments.get(payment).filter(|_| !forged).ok_or(NOT_FOUND)?.is_pending() {
                    self.confirm(payment);
                }
                return Ok(vec![(self.payments[payment].state == State::Paid).into()]);
            }
            Command::SendBack => return self.send_back(self.payer(who)?),
        };
        let (account, state, window, timer) = (who.account()?, State::Open, Window::Shown, Timer::start(self.now));
        self.payments.push(Payment { account, amount, state, order, window, returned: 0, timer });
        Ok(vec![])
    }

    fn payer(&self, who: Who) -> Result<usize, Code> {
        let account = who.account()?;
        refuse_if(!self.takes_cards, "TOP_UP_DISABLED").map(|()| account)
    }

    fn shortfall(&self, who: Who, id: usize) -> Result<i64, Code> {
        let (account, order) = (self.payer(who)?, self.own_order(who, id)?);
        refuse_if(!order.tickets.is_empty(), "ALREADY_PAID")?;
        self.may_pay(who, id)?;
        Some(order.amount() - self.accounts[account].wallet.balance()).filter(|&lack| lack > 0).ok_or(INVALID)
    }

    /// A card is not charged for a hold that is gone.
    fn confirm(&mut self, id: usize) {
        let is_wanted = self.payments[id].order.is_none_or(|order| self.payable(order).is_ok());
        let payment = &mut self.payments[id];
        if is_wanted {
            payment.state = State::Confirming;
            match (payment.window, self.gateway.confirm) {
                (Window::Agreed, None) => return self.credit(id),
                (Window::Agreed, Some(Fault::Drop)) => payment.window = Window::Charged,
                (Window::Agreed, Some(Fault::Refuse)) => payment.window = Window::Declined,
                _ => {}
            }
        } else if payment.state == State::Open {
            payment.state = State::Failed;
        }
        self.look_up(id);
    }

    fn look_up(&mut self, id: usize) {
        let payment = &mut self.payments[id];
        match payment.window {
            _ if self.gateway.look_up_is_down => {}
            Window::Charged => self.credit(id),
            window if window == Window::Declined || payment.is_overdue(self.now) => payment.state = State::Failed,
            _ => {}
        }
    }

    fn credit(&mut self, id: usize) {
        let payment = &mut self.payments[id];
        (payment.state, payment.window) = (State::Paid, Window::Charged);
        self.accounts[payment.account].wallet.card += payment.amount;
        if let Some(order) = payment.order
            && self.payable(order).is_ok()
        {
            // If the wallet has shrunk meanwhile, the money just stays in it.
            let _ = self.buy(order);
        }
    }

    /// Gives what was sent, what is on its way, and what was refused.
    fn send_back(&mut self, account: usize) -> Reply {
        let mut unspent = std::mem::take(&mut self.accounts[account].wallet.card);
        refuse_if(unspent == 0, INVALID)?;
        let mut sums = vec![0; 3];
        for id in (0..self.payments.len()).rev() {
            let payment = &mut self.payments[id];
            let amount = unspent.min(payment.amount - payment.returned);
            if payment.account == account && payment.state == State::Paid && amount > 0 {
                (unspent, payment.returned) = (unspent - amount, payment.returned + amount);
                let back =
                    Return { payment: id, amount, reached_the_card: false, sent: None, timer: Timer::start(self.now) };
                let back = super::push(&mut self.returns, back);
                self.deliver(back);
                sums[self.returns[back].sent.map_or(1, |sent| if sent { 0 } else { 2 })] += amount;
            }
        }
        Ok(sums)
    }

    fn deliver(&mut self, id: usize) {
        let back = &mut self.returns[id];
        match self.gateway.cancel {
            _ if self.gateway.look_up_is_down => {}
            fault if fault.is_none() || back.reached_the_card => {
                (back.reached_the_card, back.sent) = (true, Some(true))
            }
            Some(Fault::Drop) => back.reached_the_card = true,
            Some(Fault::Refuse) => {
                let payment = &mut self.payments[back.payment];
                (back.sent, payment.returned) = (Some(false), payment.returned - back.amount);
                self.accounts[payment.account].wallet.card += back.amount;
            }
            _ => {}
        }
    }

    pub(super) fn settle_cards(&mut self) {
        for id in 0..self.payments.len() {
            let payment = &mut self.payments[id];
            if !(payment.is_pending() && payment.timer.rings(self.now)) {
                continue;
            }
            if payment.state == State::Open && payment.is_overdue(self.now) {
                payment.state = State::Failed;
            } else if payment.window == Window::Agreed && !self.gateway.look_up_is_down {
                self.confirm(id);
            } else {
                self.look_up(id);
            }
        }
        for id in 0..self.returns.len() {
            if self.returns[id].sent.is_none() && self.returns[id].timer.rings(self.now) {
                self.deliver(id);
            }
        }
    }

    pub(super) fn has_open_card_matters(&self, account: usize) -> bool {
        self.payments.iter().any(|payment| payment.account == account && payment.is_pending())
            || self.returns.iter().any(|back| self.payments[back.payment].account == account && back.sent.is_none())
    }

    /// What the gateway has taken from cards, and not given back.
    pub fn charged(&self) -> i64 {
        let taken = self.payments.iter().filter(|payment| payment.window == Window::Charged);
        let given_back = self.returns.iter().filter(|back| back.reached_the_card);
        taken.map(|payment| payment.amount).chain(given_back.map(|back| -back.amount)).sum()
    }
}
