//! Commands about concerts, lines, seats and money. `kind`, below 100, picks the command, and the dice its details.

use rand::RngExt;

use super::Dice;
use crate::simulation::model::{
    Model, card,
    concert::{self, QueueRules, Rules, Section},
    queue,
    seating::{self, Wish},
    ticket, wallet,
};

const FEES: [&[(i64, i64)]; 3] = [&[], &[(10, 10), (3, 30)], &[(1, 100), (20, 20)]];

impl Dice {
    pub(super) fn new_concert(&mut self, now: i64, shuffles: bool) -> concert::Command {
        let queue = QueueRules {
            limit: 3,
            token_seconds: 150,
            idle_seconds: self.plan.punctual.then_some(30),
            in_batches: self.plan.in_batches,
            batch_size: 2,
            batch_seconds: 10,
            shuffles,
        };
        let opens_later = shuffles || self.chance(40);
        let rules = Rules {
            published: true,
            queue_opens: opens_later.then_some(now + 5),
            sale_opens: opens_later.then_some(now + 50),
            verified_only: false,
            hold_seconds: 40,
            seats_per_buyer: 3,
            fees: self.pick(&FEES[1..]).into(),
            queue,
        };
        concert::Command::CreateConcert { rules, starts: now + 9 * super::DAY, sections: self.hall() }
    }

    pub(super) fn concert(&mut self, model: &Model, kind: usize, concert: usize) -> concert::Command {
        use concert::Command::*;
        let date = self.date(model, concert);
        let (mut starts, mut sections) = (model.dates[date].starts, model.dates[date].sections.clone());
        match kind {
            0..4 => return self.new_concert(model.now, false),
            4..48 => return EditConcert { concert, rules: self.other_rules(model, concert) },
            48..64 => return AddDate { concert, starts: self.time_to_come(model.now), sections: self.hall() },
            64..70 => return CancelDate { date },
            70..82 => starts = self.time_to_come(model.now),
            82..88 => sections[0].price = self.amount(),
            88..92 => sections.push(Section { name: 'Z', rows: 1, width: 2, price: 0 }),
            92..95 => (sections[0].name, sections[1].name) = (sections[1].name, sections[0].name),
            95..97 => sections[0].name = self.pick(&['A', 'B', 'C']),
            _ => sections[0].width = self.rng.random_range(3..=6),
        }
        EditDate { date, starts, sections }
    }

    fn other_rules(&mut self, model: &Model, concert: usize) -> Rules {
        let concert::Concert { rules, line, .. } = &model.concerts[concert];
        let mut rules = Rules { published: self.chance(88), verified_only: self.chance(40), ..rules.clone() };
        let soon = self.pick(&[None, Some(model.now - 7), Some(model.now + 20)]);
        match self.below(8) {
            0 => rules.fees = self.pick(&FEES).into(),
            1 => (rules.hold_seconds, rules.seats_per_buyer) = (self.pick(&[10, 40, 200]), 1 + self.below(4)),
            2 => rules.queue.in_batches ^= true,
            3 => (rules.queue.batch_seconds, rules.queue.token_seconds) = (self.pick(&[3, 17]), self.pick(&[60, 150])),
            4 => rules.queue_opens = soon,
            // With nobody in the line yet, these two could lead to a draw by a seed that is not the run's.
            5 if line.arrivals > 0 => rules.sale_opens = soon,
            6 if line.arrivals > 0 => rules.queue.shuffles ^= true,
            _ => {}
        }
        rules
    }

    pub(super) fn queue(&mut self, model: &Model, kind: usize, concert: usize) -> queue::Command {
        use queue::Command::*;
        match kind {
            0..76 => Join { concert },
            76..84 => Leave,
            84..92 => Dates { concert: if self.chance(90) { concert } else { self.below(model.concerts.len()) } },
            _ => Steer { concert, paused: self.chance(15), limit: self.below(6), batch_size: 1 + self.below(3) },
        }
    }

    pub(super) fn seating(&mut self, model: &Model, kind: usize, concert: usize) -> seating::Command {
        use seating::Command::*;
        let (date, first) = (self.date(model, concert), self.rng.random_range(1..=11));
        let seats = (first..first + self.rng.random_range(1..=2)).collect();
        match kind {
            0..40 => Hold { date, wish: Wish::These(seats) },
            40..65 => {
                Hold { date, wish: Wish::Best { section: self.pick(&[0, 0, 0, 1, 2]), count: 1 + self.below(3) } }
            }
            65..77 => CancelHold { order: self.order(model) },
            77..84 => Seats { concert, date },
            84..88 => BlockSeats { date, seats },
            88..96 => ReleaseSeats { date, seats },
            _ => GiveSeats { date, seats, account: self.below(model.accounts.len()) },
        }
    }

    pub(super) fn ticket(&mut self, model: &Model, kind: usize, concert: usize) -> ticket::Command {
        use ticket::Command::*;
        let ticket = self.recent(model.tickets.len(), 8);
        match kind {
            0..48 => Pay { order: self.order(model) },
            48..82 => Refund { ticket, shown: self.chance(20).then(|| self.amount()) },
            82..94 => CheckIn { ticket, date: self.date(model, concert) },
            _ => UndoCheckIn { ticket },
        }
    }

    pub(super) fn wallet(&mut self, model: &Model, kind: usize) -> wallet::Command {
        use wallet::Command::*;
        let (account, amount) = (self.below(model.accounts.len()), self.amount());
        let batch = self.recent(model.batches.len(), 2);
        match kind {
            0..6 => Wallet,
            6..26 => Charge { amount: self.top_up() },
            26..38 => TopUp { amount: self.top_up() },
            // An odd balance may lack less than a card can pay.
            38..54 => Credit { account, amount: amount - self.pick(&[0, 0, 50]) },
            54..66 => Withdraw { account, amount },
            66..74 => IssueVouchers { amount, count: 1 + self.below(4) },
            74..77 => RevokeVouchers { batch },
            _ => Redeem { batch, code: self.below(4) },
        }
    }

    pub(super) fn card(&mut self, model: &Model, kind: usize) -> card::Command {
        use card::Command::*;
        match kind {
            0..10 => ChargeCard { amount: self.top_up() },
            10..22 => TopUpByCard { amount: self.top_up() },
            22..62 => PayByCard { order: self.order(model) },
            62..72 => FollowUpWindow { payment: self.recent(model.payments.len(), 2) },
            72..85 => ComeBack { payment: self.recent(model.payments.len(), 2), forged: self.chance(10) },
            _ => SendBack,
        }
    }

    /// Mostly one of the concert's latest.
    pub(super) fn date(&mut self, model: &Model, concert: usize) -> usize {
        let own: Vec<usize> = (0..model.dates.len()).filter(|&date| model.dates[date].concert == concert).collect();
        if self.chance(90) { own[self.recent(own.len(), 2)] } else { self.below(model.dates.len()) }
    }

    pub(super) fn order(&mut self, model: &Model) -> usize {
        let orders: Vec<usize> = (0..model.orders.len()).filter(|order| !self.avoided.contains(order)).collect();
        let place = self.recent(orders.len(), 3);
        orders.get(place).copied().unwrap_or(model.orders.len())
    }

    fn hall(&mut self) -> Vec<Section> {
        vec![
            Section { name: 'A', rows: 2, width: 4, price: self.amount() },
            Section { name: 'B', rows: 1, width: 3, price: self.amount() },
        ]
    }

    fn amount(&mut self) -> i64 {
        1_000 * self.rng.random_range(1..=4)
    }

    fn top_up(&mut self) -> i64 {
        if self.chance(90) { self.amount() } else { self.pick(&[999, 100_001]) }
    }
}
