//! What Usher should do, written the slow and obvious way. It imports nothing of Usher's.
//!
//! A thing is known by its place in its list, from 0. Times are seconds since the start, and money is won.

pub mod account;
pub mod card;
pub mod card_return;
pub mod clock;
pub mod concert;
pub mod lecture;
pub mod queue;
pub mod seating;
pub mod staff;
pub mod ticket;
pub mod wallet;

use std::collections::BTreeMap;

use self::account::{Holder, Who};

pub const DAY: i64 = 86_400;

/// A refusal, as the API spells it.
pub type Code = &'static str;
/// The numbers in a reply: what was made, for how much, and so on.
pub type Reply = Result<Vec<i64>, Code>;

const NOT_FOUND: Code = "RESOURCE_NOT_FOUND";
const INVALID: Code = "INVALID_REQUEST";

/// Each subject's commands are named for the engine's methods.
#[derive(Clone, Debug)]
pub enum Command {
    Concert(concert::Command),
    Queue(queue::Command),
    Seating(seating::Command),
    Ticket(ticket::Command),
    Wallet(wallet::Command),
    Card(card::Command),
    Lecture(lecture::Command),
    Account(account::Command),
    Staff(staff::Command),
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The credential.
    pub by: usize,
    /// The concert whose queue token goes with it, if the caller has had one.
    pub line: usize,
    pub idempotency_key: Option<String>,
    pub command: Command,
}

#[derive(Clone)]
struct Answer {
    request: String,
    reply: Vec<i64>,
    at: i64,
}

#[derive(Clone)]
pub struct Letter {
    written: i64,
    to: Option<usize>,
    pub has_failed: bool,
    pub given_up: bool,
}

#[derive(Clone, Default)]
pub struct Model {
    pub now: i64,
    /// Until it is corrected or believed.
    pub wrong_clock: Option<clock::WrongClock>,
    /// A site that takes no cards has free points.
    pub takes_cards: bool,
    pub stores_card_money: bool,
    pub concerts: Vec<concert::Concert>,
    pub dates: Vec<concert::Date>,
    pub orders: Vec<seating::Order>,
    pub tickets: Vec<ticket::Ticket>,
    pub batches: Vec<wallet::Batch>,
    pub payments: Vec<card::Payment>,
    pub returns: Vec<card_return::Return>,
    pub gateway: card::Faults,
    pub lectures: Vec<lecture::Lecture>,
    pub accounts: Vec<account::Account>,
    pub credentials: Vec<account::Credential>,
    pub links: Vec<account::Link>,
    pub employees: BTreeMap<usize, staff::Employee>,
    pub letters: Vec<Letter>,
    has_had_an_organiser: bool,
    answers: BTreeMap<(Holder, String), Answer>,
}

impl Model {
    pub fn new(takes_cards: bool, stores_card_money: bool) -> Self {
        Self { takes_cards, stores_card_money, credentials: vec![account::Credential::OPERATOR], ..Self::default() }
    }

    pub fn run(&mut self, request: &Request) -> Reply {
        let who = self.identify(request.by, request.line)?;
        if request.command.is_activity() {
            self.note_activity(who);
        }
        let Some(key) = &request.idempotency_key else { return self.decide(who, &request.command) };
        let (key, asked) = ((who.holder, key.clone()), format!("{:?}", request.command));
        if let Some(first) = self.answers.get(&key).filter(|first| self.now < first.at + DAY) {
            if let Command::Staff(staff::Command::IsRepeat) = request.command {
                return who.runs_lectures().map(|()| vec![1]);
            }
            return refuse_if(first.request != asked, "IDEMPOTENCY_CONFLICT").map(|()| first.reply.clone());
        }
        let reply = self.decide(who, &request.command)?;
        self.answers.insert(key, Answer { request: asked, reply: reply.clone(), at: self.now });
        Ok(reply)
    }

    /// The schedulers.
    pub fn tick(&mut self) {
        for concert in 0..self.concerts.len() {
            self.settle(concert);
            self.draw(concert);
        }
        self.refund_canceled_dates();
        self.check_payments();
        (0..self.returns.len()).for_each(|back| self.send_return(back));
        self.letters.retain(|letter| self.now < letter.written + 30 * DAY);
    }

    fn decide(&mut self, who: Who, command: &Command) -> Reply {
        match command {
            Command::Concert(command) => self.on_concert(who, command),
            Command::Queue(command) => self.on_queue(who, *command),
            Command::Seating(command) => self.on_seating(who, command),
            Command::Ticket(command) => self.on_ticket(who, *command),
            Command::Wallet(command) => self.on_wallet(who, *command),
            Command::Card(command) => self.on_card(who, *command),
            Command::Lecture(command) => self.on_lecture(who, *command),
            Command::Account(command) => self.on_account(who, *command),
            Command::Staff(command) => self.on_staff(who, *command),
        }
    }

    fn write_letter(&mut self) {
        self.write_letter_to(None);
    }

    fn write_letter_to(&mut self, to: Option<usize>) {
        self.letters.push(Letter { written: self.now, to, has_failed: false, given_up: false });
    }
}

impl Command {
    /// Whether it shows that a buyer is still there, even when it is refused.
    fn is_activity(&self) -> bool {
        matches!(
            self,
            Self::Seating(seating::Command::Hold { .. } | seating::Command::CancelHold { .. })
                | Self::Ticket(ticket::Command::Pay { .. })
                | Self::Wallet(wallet::Command::Charge { .. })
                | Self::Card(card::Command::ChargeCard { .. } | card::Command::PayByCard { .. })
        )
    }
}

fn refuse_if(wrong: bool, code: Code) -> Result<(), Code> {
    if wrong { Err(code) } else { Ok(()) }
}

/// Adds to a list, and gives the place.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
