//! From a seed to the kind of site, and to its steps.

mod people;
mod sale;

use std::ops::Range;

use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{
    coverage::method_of,
    model::{
        Command, DAY, Model, Request,
        account::{self, Holder},
        card::{self, Fault, Faults},
        lecture, queue,
        seating::{self, Wish},
        staff, ticket, wallet,
    },
    run::Step,
};

const PEOPLE: usize = 12;
/// How often a command's details are drawn, at most, in search of some that get past its first checks.
const TRIES: usize = 24;
const SHALLOW: [&str; 5] =
    ["UNAUTHENTICATED", "FORBIDDEN", "RESOURCE_NOT_FOUND", "INVALID_QUEUE_TOKEN", "STILL_WAITING"];

#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub nodes: usize,
    /// Whether the schedulers run at every move of the clock, and no node falls behind. Setting aside and the draw
    /// are the schedulers' work, so only these sites have them.
    pub punctual: bool,
    pub shuffles: bool,
    pub takes_cards: bool,
    pub stores_card_money: bool,
    in_batches: bool,
}

impl Plan {
    pub fn of(seed: u64) -> Self {
        let [punctual, takes_cards, third] = [1, 2, 4].map(|bit| seed & bit > 0);
        let (nodes, shuffles) = (seed as usize % 3 + 1, punctual && third != takes_cards);
        Self {
            seed,
            nodes,
            punctual,
            shuffles,
            takes_cards,
            stores_card_money: takes_cards && !third,
            in_batches: seed % 5 >= 3,
        }
    }
}

pub struct Dice {
    rng: StdRng,
    plan: Plan,
    /// Orders that are never picked.
    avoided: Vec<usize>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed), plan: Plan::of(seed), avoided: Vec::new() }
    }

    pub fn avoid(&mut self, orders: Range<usize>) {
        self.avoided.extend(orders);
    }

    pub fn first_concert(&mut self) -> Request {
        by_operator(Command::Concert(self.new_concert(0, self.plan.shuffles)))
    }

    /// The first steps, which make some people, a lecture and the set-up link.
    pub fn opening(&mut self) -> Vec<Step> {
        let import = |person| {
            let (number, credit) = (
                Some(person).filter(|_| person < PEOPLE / 2),
                1_000 * self.rng.random_range(0..if self.plan.takes_cards { 2 } else { 8 }),
            );
            Command::Staff(staff::Command::ImportAccounts { external_id: person, number, credit })
        };
        let lecture = Command::Lecture(lecture::Command::CreateLecture { starts: 5 * DAY, room: 3 });
        let accounts = [account::Command::SignUp { email: 0, password: 0 }, account::Command::SetupLink];
        (0..PEOPLE)
            .map(import)
            .chain([lecture])
            .chain(accounts.map(Command::Account))
            .map(|command| Step::Send(by_operator(command).into(), vec![0]))
            .collect()
    }

    /// A month passes only `near_the_end`, since it ends every session.
    pub fn step(&mut self, model: &Model, near_the_end: bool) -> Step {
        let tick = self.plan.punctual || self.chance(40);
        let under_way = model.payments.iter().any(card::Payment::is_under_way);
        if self.plan.takes_cards
            && self.chance(25)
            && let Some(step) = self.next_of_a_card_purchase(model)
        {
            return step;
        }
        match self.rng.random_range(0..1_000) {
            0..120 => Step::Pass { seconds: self.rng.random_range(1..=14), tick },
            120..130 | 245..257 if model.wrong_clock.is_some() => Step::SetClock(0),
            120..125 => Step::Pass { seconds: self.pick(&[3_600, DAY, 3 * DAY]), tick },
            125..130 if near_the_end => Step::Pass { seconds: 30 * DAY, tick },
            130..134 => Step::Restart(self.below(self.plan.nodes)),
            134..137 => Step::Bounce,
            137..160 => self.race_for_a_seat(model),
            160..168 => {
                let lecture = self.recent(model.lectures.len(), 2);
                let apply = |number| by_operator(Command::Lecture(lecture::Command::ApplyFor { lecture, number }));
                Step::Race((0..PEOPLE).map(apply).collect())
            }
            // The scheduler settles several payments at once, in no fixed order, so only one is ever under way.
            168..230 if !model.payments.is_empty() && !under_way => Step::Agree(self.recent(model.payments.len(), 2)),
            230..255 if self.plan.takes_cards => {
                let mut fault = || {
                    self.pick(&[
                        None,
                        None,
                        None,
                        Some(Fault::Down),
                        Some(Fault::Late),
                        Some(Fault::Drop),
                        Some(Fault::Refuse),
                    ])
                };
                Step::Gateway(Faults { confirm: fault(), cancel: fault(), look_up_is_down: self.chance(20) })
            }
            245..251 => Step::Outage { seconds: self.pick(&[30, 31, 1_500, 21_600, 21_601]), stopped: self.chance(30) },
            // Whether a link that ran out comes back with a step back depends on the tidying, so none may have yet.
            251..257 if model.now < DAY / 2 && self.chance(60) => Step::SetClock(self.pick(&[-5, -100, -9 * 3_600])),
            251..257 => Step::SetClock(self.pick(&[5, 100, 9 * 3_600])),
            _ => self.some_request(model),
        }
    }

    /// Chance alone would seldom take a hold through every step of a card payment in time.
    fn next_of_a_card_purchase(&mut self, model: &Model) -> Option<Step> {
        let in_doubt = model.payments.iter().find(|payment| payment.state == card::State::Confirming);
        if let Some(order) = in_doubt.and_then(|payment| payment.order) {
            return Some(self.while_in_doubt(model, order));
        }
        let newest =
            model.payments.len().checked_sub(1).filter(|&last| model.payments[last].state == card::State::Open);
        let request = match newest {
            Some(payment) if model.payments[payment].is_under_way() => {
                if !model.gateway.look_up_is_down && self.chance(20) {
                    return Some(Step::Gateway(Faults {
                        confirm: Some(Fault::Drop),
                        cancel: None,
                        look_up_is_down: true,
                    }));
                }
                by_operator(Command::Card(card::Command::ComeBack { payment, forged: false }))
            }
            Some(payment) if !model.payments.iter().any(card::Payment::is_under_way) => {
                return Some(Step::Agree(payment));
            }
            _ => {
                let order = self.order(model);
                let command = Command::Card(card::Command::PayByCard { order });
                let request = Request { by: self.caller(model, &command, 0), ..by_operator(command) };
                model.clone().run(&request).ok().map(|_| request)?
            }
        };
        Some(Step::Send(request.into(), vec![self.below(self.plan.nodes)]))
    }

    /// The card may have been charged for this hold. Its buyer pays again, the hold runs out, or the gateway recovers.
    fn while_in_doubt(&mut self, model: &Model, order: usize) -> Step {
        match self.below(3) {
            0 => {
                let command = Command::Card(card::Command::PayByCard { order });
                let request = Request { by: self.caller(model, &command, 0), ..by_operator(command) };
                Step::Send(request.into(), vec![self.below(self.plan.nodes)])
            }
            1 if model.wrong_clock.is_none() => Step::Pass { seconds: 300, tick: true },
            _ => Step::Gateway(Faults::default()),
        }
    }

    fn race_for_a_seat(&mut self, model: &Model) -> Step {
        let (date, seat) = (self.date(model, 0), self.rng.random_range(1..=8));
        let mut buyers = credentials(model, |account| is_called(model, account, 0));
        buyers.extend([0, self.below(model.credentials.len())]);
        let command = Command::Seating(seating::Command::Hold { date, wish: Wish::These(vec![seat]) });
        Step::Race(buyers.into_iter().map(|by| Request { by, ..by_operator(command.clone()) }).collect())
    }

    fn some_request(&mut self, model: &Model) -> Step {
        let mut request = self.promising_request(model);
        if takes_a_key(&request.command) && self.chance(40) {
            request.idempotency_key = Some(format!("{} {}", method_of(&request.command), self.below(8)));
        }
        // The replies to these would depend on how far the other request had come.
        let may_race = !matches!(request.command, Command::Account(_) | Command::Staff(_) | Command::Card(_));
        if may_race && self.chance(6) {
            return Step::Race(vec![request; self.plan.nodes.max(2)]);
        }
        let times = 1 + usize::from(self.chance(10));
        Step::Send(request.into(), (0..times).map(|_| self.below(self.plan.nodes)).collect())
    }

    /// Picks a kind of command, and then details and a caller with which it mostly succeeds, or fails late.
    fn promising_request(&mut self, model: &Model) -> Request {
        let (subject, kind, mut trial) = (self.below(100), self.below(100), model.clone());
        let mut tries = 0;
        loop {
            let line = if self.chance(80) { 0 } else { self.below(model.concerts.len()) };
            let command = match subject {
                0..4 => Command::Concert(self.concert(model, kind, line)),
                4..24 => Command::Queue(self.queue(model, kind, line)),
                24..43 => Command::Seating(self.seating(model, kind, line)),
                43..58 => Command::Ticket(self.ticket(model, kind, line)),
                58..67 if self.plan.takes_cards || kind % 10 == 0 => Command::Card(self.card(model, kind)),
                58..75 => Command::Wallet(self.wallet(model, kind)),
                75..87 => Command::Lecture(self.lecture(model, kind)),
                87..94 => Command::Account(self.account(model, kind)),
                _ => Command::Staff(self.staff(model, kind)),
            };
            let request = Request { by: self.caller(model, &command, line), line, idempotency_key: None, command };
            tries += 1;
            let is_kept = |code| self.chance(if SHALLOW.contains(&code) { 3 } else { 20 });
            if trial.run(&request).err().is_none_or(is_kept) || tries == TRIES {
                return request;
            }
        }
    }

    /// Mostly whoever the command concerns.
    fn caller(&mut self, model: &Model, command: &Command, line: usize) -> usize {
        let owns = |account: usize, order: usize| model.orders.get(order).is_some_and(|order| order.account == account);
        let concerned = credentials(model, |account| match *command {
            Command::Seating(seating::Command::CancelHold { order })
            | Command::Ticket(ticket::Command::Pay { order })
            | Command::Card(card::Command::PayByCard { order }) => owns(account, order),
            Command::Ticket(ticket::Command::Refund { ticket, .. }) => {
                model.tickets.get(ticket).is_some_and(|ticket| owns(account, ticket.order))
            }
            Command::Queue(queue::Command::Dates { .. })
            | Command::Seating(seating::Command::Hold { .. } | seating::Command::Seats { .. })
            | Command::Wallet(wallet::Command::Wallet | wallet::Command::Charge { .. })
            | Command::Card(card::Command::ChargeCard { .. }) => is_called(model, account, line),
            Command::Lecture(
                lecture::Command::ApplyFor { number, .. }
                | lecture::Command::CancelApplication { number, .. }
                | lecture::Command::JoinWaitlist { number, .. },
            ) => model.accounts[account].number == Some(number),
            Command::Account(account::Command::Erase { account: erased, .. }) => account == erased,
            Command::Card(card::Command::SendBack) => model.accounts[account].wallet.card > 0,
            Command::Account(account::Command::RequestVerification) => !model.accounts[account].verified,
            _ => false,
        });
        match self.below(100) {
            0..80 if !concerned.is_empty() => self.pick(&concerned),
            roll if roll % 4 == 0 => 0,
            _ => self.below(model.credentials.len()),
        }
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the last few places of a list, or 0 if it is empty.
    fn recent(&mut self, length: usize, few: usize) -> usize {
        length.saturating_sub(1 + self.below(few))
    }

    /// Mostly hours or days from now, and sometimes just past.
    fn time_to_come(&mut self, now: i64) -> i64 {
        now + self.pick(&[0, 90, 7_200, 2 * DAY, 3 * DAY, 6 * DAY, 8 * DAY, 10 * DAY, 20 * DAY])
    }
}

fn by_operator(command: Command) -> Request {
    Request { by: 0, line: 0, idempotency_key: None, command }
}

fn is_called(model: &Model, account: usize, concert: usize) -> bool {
    model.concerts[concert].place(account, model.now) == Some(Some(0))
}

/// The sessions of the accounts that pass `test`.
fn credentials(model: &Model, test: impl Fn(usize) -> bool) -> Vec<usize> {
    let passes = |&one: &usize| matches!(model.credentials[one].holder, Holder::Account(account) if test(account));
    (0..model.credentials.len()).filter(passes).collect()
}

/// Reads keep no reply for a repeat, and nor do commands that answer with a secret or wait for the gateway.
fn takes_a_key(command: &Command) -> bool {
    match command {
        Command::Concert(_) | Command::Ticket(_) | Command::Lecture(_) => true,
        Command::Queue(command) => !matches!(command, queue::Command::Dates { .. }),
        Command::Seating(command) => !matches!(command, seating::Command::Seats { .. }),
        Command::Wallet(command) => !matches!(command, wallet::Command::Wallet | wallet::Command::IssueVouchers { .. }),
        Command::Card(command) => !matches!(
            command,
            card::Command::ComeBack { .. } | card::Command::FollowUpWindow { .. } | card::Command::SendBack
        ),
        Command::Account(command) => matches!(command, account::Command::SignOut | account::Command::SetLang { .. }),
        Command::Staff(command) => {
            use staff::Command::*;
            matches!(
                command,
                SetRole { .. } | RevokeKey { .. } | SetEmployeeActive { .. } | DeleteEmployee { .. } | IsRepeat
            )
        }
    }
}
