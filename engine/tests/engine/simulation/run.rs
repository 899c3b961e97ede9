//! One simulated site: the real nodes and the model, taking each step side by side.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::{CardPaymentId, TopUp};
use usher_engine::{Engine, Gateway};

use super::{
    coverage::Tally,
    dice::Plan,
    model::{Command, Model, Request, card::Faults, lecture, seating},
    send::{Client, OPERATOR_KEY, Outcome, id},
};
use crate::{site::Site, stand_in::StandIn};

/// Replies are compared at once; what the nodes show, and what is stored, every so many steps.
const SHOWN_EVERY: usize = 4;
const STORED_EVERY: usize = 20;

#[derive(Clone, Debug)]
pub enum Step {
    /// To each of these nodes in turn, as when a reply is lost and the client asks again.
    Send(Box<Request>, Vec<usize>),
    /// All at once, spread over the nodes.
    Race(Vec<Request>),
    Pass {
        seconds: i64,
        tick: bool,
    },
    Restart(usize),
    Outage {
        seconds: i64,
        stopped: bool,
    },
    /// The database's clock is set this many seconds ahead of the site's time.
    SetClock(i64),
    /// A buyer agrees to this card payment.
    Agree(usize),
    Gateway(Faults),
    /// The mail server refuses every letter for good.
    Bounce,
    Audit,
}

pub struct Run<'a> {
    pub model: Model,
    pub site: Site,
    pub nodes: Vec<Engine>,
    pub client: Client,
    pub toss: Option<StandIn>,
    pub plan: Plan,
    tally: &'a mut Tally,
}

impl<'a> Run<'a> {
    pub async fn open(mut site: Site, plan: Plan, first_concert: Request, tally: &'a mut Tally) -> Self {
        let toss = plan.takes_cards.then(|| StandIn::start("toss"));
        if let Some(toss) = &toss {
            let gateway = Gateway::new(&toss.url, "test_sk_stand_in".into(), Duration::from_secs(60));
            // The model has no pace, so this one is never reached.
            site.config.gateway = Some(gateway.unwrap().paced(1_000));
            site.config.site.top_up = if plan.stores_card_money { TopUp::Card } else { TopUp::Off };
        }
        // With no mail server, letters stay in the outbox, where they are counted and their links are read.
        (site.config.site.sends_mail, site.config.api_key) = (true, Some(OPERATOR_KEY.into()));
        let (client, nodes) = (Client::new(&site.database).await, vec![site.node().await]);
        let mut run = Self {
            model: Model::new(plan.takes_cards, plan.stores_card_money),
            site,
            nodes,
            client,
            toss,
            plan,
            tally,
        };
        run.send(0, &first_concert).await;

        // The engine picks the draw's seed at random, and the run could then not be replayed.
        run.model.concerts[0].line.seed = format!("simulated-{}", plan.seed);
        run.site.database.execute(&format!("UPDATE concerts SET seed = '{}'", run.model.concerts[0].line.seed)).await;
        run.nodes[0].close().await;
        run.nodes = join_all((0..plan.nodes).map(|_| run.site.node())).await;
        run.nodes[0].beat().await.unwrap();
        run
    }

    pub async fn close(self) {
        join_all(self.nodes.iter().chain([&self.site.engine]).map(Engine::close)).await;
        self.client.database.close().await;
    }

    pub async fn take(&mut self, step: &Step, number: usize) {
        match *step {
            Step::Send(ref request, ref nodes) => {
                for &node in nodes {
                    self.send(node, request).await;
                }
            }
            Step::Race(ref requests) => self.race(requests).await,
            Step::Pass { seconds, tick } => self.pass(seconds, tick).await,
            Step::Restart(node) => self.restart(node).await,
            Step::Outage { seconds, stopped } => self.outage(seconds, stopped).await,
            Step::SetClock(ahead) => self.set_clock(ahead).await,
            Step::Agree(payment) => self.agree(payment).await,
            Step::Gateway(faults) => self.break_gateway(faults).await,
            Step::Bounce => {
                self.site
                    .database
                    .execute("UPDATE jobs SET due_at = NULL, error = '550 Refused' WHERE kind = 'LETTER'")
                    .await;
                self.model.letters.iter_mut().for_each(|letter| (letter.has_failed, letter.given_up) = (true, true));
            }
            Step::Audit => {
                self.pass(1, true).await;
                assert_eq!(self.site.database.violations().await, [""; 0]);
                self.tally.count_returns(&self.model);
            }
        }
        let is_last = matches!(step, Step::Audit);
        if is_last || number.is_multiple_of(SHOWN_EVERY) || matches!(step, Step::Race(_) | Step::Restart(_)) {
            self.compare_shown().await;
        }
        if is_last || number.is_multiple_of(STORED_EVERY) {
            self.compare_stored().await;
        }
    }

    async fn send(&mut self, node: usize, request: &Request) {
        let outcome = self.client.send(&self.nodes[node], request).await;
        self.expect(request, &outcome);
        self.follow_up(&request.command).await;
    }

    fn expect(&mut self, request: &Request, outcome: &Outcome) {
        let reply = self.model.run(request);
        assert_eq!(*outcome, reply.clone().map_err(String::from), "the engine's reply, and the model's");
        assert_eq!(
            self.client.counts(),
            [self.model.credentials.len(), self.model.links.len()],
            "credentials and links"
        );
        self.tally.count(&request.command, &reply);
    }

    /// Nodes are left behind, but for what a real node learns within a moment and the model knows at once.
    async fn follow_up(&mut self, command: &Command) {
        if self.plan.shuffles && matches!(command, Command::Concert(_)) {
            self.pass(0, true).await;
        } else if self.plan.punctual || matches!(command, Command::Account(_) | Command::Staff(_)) {
            self.catch_up().await;
        }
    }

    pub async fn catch_up(&self) {
        for node in &self.nodes {
            node.catch_up().await.unwrap();
        }
    }

    /// Some order of the requests must explain the replies. Winners then give up their prize, so that it does not
    /// matter to later steps who they were.
    async fn race(&mut self, requests: &[Request]) {
        let sent =
            requests.iter().zip(self.nodes.iter().cycle()).map(|(request, node)| self.client.send(node, request));
        let mut replies: Vec<(&Request, Outcome)> = requests.iter().zip(join_all(sent).await).collect();
        // A refusal changes nothing, so it is placed as soon as it fits.
        replies.sort_by_key(|(_, outcome)| outcome.is_ok());
        let mut undoing = Vec::new();
        while !replies.is_empty() {
            let fits = |(request, outcome): &(&Request, Outcome)| {
                self.model.clone().run(request).map_err(String::from) == *outcome
            };
            let next = replies.iter().position(fits).unwrap_or_else(|| panic!("no order explains {replies:?}"));
            let (request, outcome) = replies.remove(next);
            self.expect(request, &outcome);
            undoing.extend(outcome.ok().and_then(|reply| undo(request, &reply)));
        }
        self.follow_up(&requests[0].command).await;
        for request in undoing {
            self.send(0, &request).await;
        }
    }

    async fn agree(&mut self, payment: usize) {
        let found = self.nodes[0].card_payment(&self.site.boss, CardPaymentId(id(payment))).await.unwrap();
        let toss = self.toss.as_ref().unwrap();
        let window = format!("{}/v1/payments/{}/checkout", toss.url, found.gateway_key.unwrap());
        toss.client.post(window).send().await.unwrap().error_for_status().unwrap();
        self.model.payments[payment].agree();
    }

    async fn break_gateway(&mut self, faults: Faults) {
        let [confirm, cancel] =
            [faults.confirm, faults.cancel].map(|fault| Some(format!("{:?}", fault?).to_lowercase()));
        let look_up = faults.look_up_is_down.then_some("down");
        self.toss.as_ref().unwrap().set(json!({"confirm": confirm, "cancel": cancel, "lookUp": look_up})).await;
        self.model.gateway = faults;
    }
}

fn undo(request: &Request, reply: &[i64]) -> Option<Request> {
    let command = match request.command {
        Command::Seating(seating::Command::Hold { .. }) => {
            Command::Seating(seating::Command::CancelHold { order: reply[0] as usize })
        }
        Command::Lecture(lecture::Command::ApplyFor { lecture, number }) => {
            Command::Lecture(lecture::Command::CancelApplication { lecture, number })
        }
        _ => return None,
    };
    Some(Request { command, idempotency_key: None, ..*request })
}
