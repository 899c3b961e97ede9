//! One simulated sale: the real nodes and the model, side by side.

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::json;
use usher_domain::{Caller, Code, LectureId, ReservationId, Text, TicketId, ticket::IssuedTicket};
use usher_engine::{Engine, Outcome};

use super::model::*;
use crate::site::{DAY, Show, Site, form, keyed};

/// What a person's browser remembers.
#[derive(Clone)]
struct Person {
    caller: Caller,
    reservation: ReservationId,
    tickets: Vec<IssuedTicket>,
}

pub struct Sale<'a> {
    pub model: Model,
    pub label: String,
    site: &'a Site,
    nodes: Vec<Engine>,
    show: Show,
    lecture: LectureId,
    people: Vec<Mutex<Person>>,
}

impl<'a> Sale<'a> {
    pub async fn open(site: &'a Site, nodes: usize, sets_aside: bool) -> Self {
        let (limit, capacity, start) = (3, 3, site.now().plus_seconds(DAY).stamp().to_rfc3339());
        let section = json!({"name": "Floor", "rows": 1, "seatsPerRow": SEATS, "price": PRICE});
        let show = site.show(json!({
            "holdSeconds": HOLD_SECONDS, "seatsPerBuyer": SEATS_PER_BUYER,
            "queue": {"activeLimit": limit, "tokenSeconds": TOKEN_SECONDS, "idleSeconds": sets_aside.then_some(IDLE_SECONDS)},
            "dates": [{"startsAt": start, "venue": "Model Hall", "sections": [section]}],
        }));
        let person = |caller| Mutex::new(Person { caller, reservation: ReservationId(0), tickets: Vec::new() });
        Self {
            show: show.await,
            lecture: site.talk(capacity as u32, json!({"releasedAt": start})).await,
            people: site.people(PEOPLE, 0).await.into_iter().map(person).collect(),
            nodes: join_all((0..nodes).map(|_| site.node())).await,
            model: Model::new(limit, capacity, sets_aside),
            label: String::new(),
            site,
        }
    }

    pub async fn close(self) {
        join_all(self.nodes.iter().map(Engine::close)).await;
    }

    pub async fn pass(&mut self, seconds: i64, tick: bool) {
        self.site.skip(seconds);
        self.model.now += seconds;
        if tick {
            self.model.tick();
            for node in &self.nodes {
                node.tick().await.unwrap();
            }
        }
    }

    pub async fn restart(&mut self, node: usize) {
        self.nodes[node].close().await;
        self.nodes[node] = self.site.node().await;
    }

    pub async fn run(&mut self, node: usize, command: Command) {
        let outcome = self.send(&self.nodes[node], command).await;
        self.expect(command, outcome);
    }

    /// Sends commands at once, spread over the nodes. Some order must explain the outcomes: the winners', then the rest.
    pub async fn race(&mut self, commands: &[Command]) {
        let sent = commands.iter().zip(self.nodes.iter().cycle()).map(|(&command, node)| self.send(node, command));
        let mut outcomes: Vec<_> = commands.iter().copied().zip(join_all(sent).await).collect();
        let enrolled = self.enrolled().await;
        outcomes.sort_by_key(|(command, outcome)| {
            let order =
                enrolled.iter().position(|&person| matches!(command, Command::Apply(other) if *other == person));
            (outcome.is_err(), order)
        });
        outcomes.into_iter().for_each(|(command, outcome)| self.expect(command, outcome));
    }

    /// What every node shows, and with `stored` also what the database holds, against the model.
    pub async fn compare(&self, stored: bool) {
        let (label, boss, model) = (&self.label, &self.site.boss, &self.model);
        let callers: Vec<Caller> = self.people.iter().map(|person| person.lock().caller.clone()).collect();
        for node in &self.nodes {
            node.catch_up().await.unwrap();
            let place = |caller| {
                node.known_standing(caller, self.show.id).map_or(-2, |told| told.position.map_or(-1, i64::from))
            };
            let expected: Vec<i64> = (0..PEOPLE).map(|person| model.place(person)).collect();
            assert_eq!(callers.iter().map(place).collect::<Vec<_>>(), expected, "{label}: places");
            let taken = node.taken_seats(boss, self.show.dates[0]).await.unwrap();
            assert_eq!(
                taken.iter().map(|(seat, _)| i64::from(seat.0)).collect::<Vec<_>>(),
                model.taken(),
                "{label}: seats"
            );
            let free = node.concert(boss, self.show.id).await.unwrap().dates[0].available_seat_count;
            assert_eq!(i64::from(free), SEATS - taken.len() as i64, "{label}: free seats");
            let waitlist: Vec<usize> =
                node.waitlist(boss, self.lecture).unwrap().iter().map(|n| n.parse().unwrap()).collect();
            assert_eq!(waitlist, model.waitlist, "{label}: waitlist");
        }
        if stored {
            assert_eq!(
                join_all(callers.iter().map(|caller| self.site.won(caller))).await,
                model.balances,
                "{label}: balances"
            );
            assert_eq!(self.enrolled().await, model.enrolled, "{label}: applicants");
        }
    }

    async fn enrolled(&self) -> Vec<usize> {
        self.site.enrolled(self.lecture).await.iter().map(|number| number.parse().unwrap()).collect()
    }

    fn expect(&mut self, command: Command, outcome: Outcome<()>) {
        assert_eq!(outcome.map_err(|refusal| refusal.code), self.model.run(command), "{}: {command:?}", self.label);
    }

    async fn send(&self, node: &Engine, command: Command) -> Outcome<()> {
        let (boss, concert, date, lecture) = (&self.site.boss, self.show.id, self.show.dates[0], self.lecture);
        let of = |person: usize| self.people[person].lock().clone();
        let number = |person: usize| Text::from(person.to_string());
        let ticket = |person, index: usize| {
            of(person).tickets.get(index).map_or((TicketId(0), "".into()), |t| (t.ticket_id, t.code.clone()))
        };
        let sum = |amount: i64| form(json!({"amount": amount, "reason": "Simulated"}));
        match command {
            Command::Join(person) => {
                let token = node.join(&of(person).caller, concert).await?.value.token;
                self.people[person].lock().caller.queue_token = Some(token);
            }
            Command::Hold(person, first, count) => {
                let wish = json!({"dateId": date, "seatNumbers": (first..first + count).collect::<Vec<_>>()});
                let hold = node.hold(&of(person).caller, form(wish)).await?.value;
                self.people[person].lock().reservation = hold.reservation_id;
            }
            Command::Pay(person) => {
                let receipt = node.pay(&of(person).caller, of(person).reservation).await?.value;
                self.people[person].lock().tickets = receipt.tickets;
            }
            Command::Browse(person) => {
                // A read may trail another node's write, which the model does not allow for.
                node.catch_up().await.or(Err(Code::Busy))?;
                node.dates(&of(person).caller, concert).await?;
            }
            Command::Leave(person) => node.leave(&of(person).caller).await?,
            Command::Cancel(person) => drop(node.cancel_hold(&of(person).caller, of(person).reservation).await?),
            Command::Refund(person, index) => {
                _ = node.refund(&of(person).caller, ticket(person, index).0, None).await?
            }
            Command::CheckIn(person, index) => {
                node.check_in(boss, form(json!({"dateId": date, "code": ticket(person, index).1}))).await?;
            }
            Command::Charge(person, amount, key) => {
                let caller = keyed(&of(person).caller, &key.to_string(), &amount.to_string());
                node.charge(&caller, form(json!({"amount": amount}))).await?;
            }
            Command::Credit(person, amount) => _ = node.credit(boss, of(person).caller.account()?, sum(amount)).await?,
            Command::Withdraw(person, amount) => {
                _ = node.withdraw(boss, of(person).caller.account()?, sum(amount)).await?
            }
            Command::Block(seat) => node.block_seats(boss, date, form(json!({"seatNumbers": [seat]}))).await?,
            Command::Release(seat) => node.release_seats(boss, date, form(json!({"seatNumbers": [seat]}))).await?,
            Command::Steer(paused, limit) => {
                node.steer(boss, concert, form(json!({"paused": paused, "activeLimit": limit}))).await?
            }
            Command::CancelDate => node.cancel_date(boss, date).await?,
            Command::Apply(person) => node.apply_for(boss, lecture, number(person)).await?,
            Command::Drop(person) => node.cancel_application(boss, lecture, number(person)).await?,
            Command::Wait(person) => _ = node.join_waitlist(boss, lecture, number(person)).await?,
            Command::StopWaiting(person) => node.leave_waitlist(boss, lecture, number(person)).await?,
            Command::Resize(room) => {
                node.edit_lecture(boss, lecture, form(json!({"maxTraineeCount": room})), node.zone()).await?
            }
        }
        Ok(())
    }
}
