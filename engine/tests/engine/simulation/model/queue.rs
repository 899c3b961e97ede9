//! The line: who is called when, at a counter or in batches, in order of arrival or of the draw.

use sha2::{Digest, Sha256};

use super::{Code, INVALID, Model, NOT_FOUND, Reply, account::Who, concert::Concert, refuse_if};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Join {
        concert: usize,
    },
    Leave,
    Steer {
        concert: usize,
        paused: bool,
        limit: usize,
        batch_size: usize,
    },
    /// Looking at dates is a write too, since it counts as activity.
    Dates {
        concert: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Active,
    Aside,
    Back,
}

#[derive(Clone)]
struct Token {
    account: usize,
    number: usize,
    stage: Stage,
    expires: i64,
    seen: i64,
}

#[derive(Clone, Default)]
pub struct Line {
    pub arrivals: usize,
    /// What the draw is made from.
    pub seed: String,
    pub is_drawn: bool,
    paused: bool,
    pub(super) next_batch: i64,
    /// In the order of calling.
    tokens: Vec<Token>,
}

impl Line {
    /// Moves every token's times, so that this many seconds do not count.
    pub(super) fn move_tokens(&mut self, seconds: i64) {
        for token in &mut self.tokens {
            token.expires += seconds;
            token.seen += seconds;
        }
    }

    /// Live or not.
    pub(super) fn has_token(&self, account: usize) -> bool {
        self.tokens.iter().any(|token| token.account == account)
    }

    fn at(&self, stage: Stage) -> Vec<usize> {
        (0..self.tokens.len()).filter(|&index| self.tokens[index].stage == stage).collect()
    }

    /// Those who are back from aside go first.
    fn next(&self) -> Vec<usize> {
        [self.at(Stage::Back), self.at(Stage::Waiting)].concat()
    }

    fn find(&self, account: usize, now: i64) -> Option<usize> {
        self.tokens.iter().position(|token| token.account == account && now < token.expires)
    }
}

impl Concert {
    pub(super) fn skip_to_next_batch(&mut self, now: i64) {
        let (origin, interval) = (self.rules.sale_opens.unwrap_or(self.created), self.rules.queue.batch_seconds);
        self.line.next_batch = match self.rules.sale_opens {
            Some(opening) if now < opening => opening,
            _ => now - (now - origin).rem_euclid(interval) + interval,
        };
    }

    fn has_opened(&self, now: i64) -> bool {
        self.rules.published && self.rules.sale_opens.is_none_or(|opening| opening <= now)
    }

    fn awaits_draw(&self) -> bool {
        self.rules.queue.shuffles && !self.line.is_drawn
    }

    /// `None` with no token. Else the position: 0 when it is their turn, and none when aside or before the draw.
    pub fn place(&self, account: usize, now: i64) -> Option<Option<usize>> {
        let index = self.line.find(account, now)?;
        Some(match self.line.tokens[index].stage {
            Stage::Active => Some(0),
            Stage::Aside => None,
            Stage::Back => Some(1),
            Stage::Waiting if self.awaits_draw() => None,
            Stage::Waiting => Some(self.line.at(Stage::Waiting).iter().filter(|&&other| other <= index).count()),
        })
    }
}

impl Model {
    pub(super) fn on_queue(&mut self, who: Who, command: Command) -> Reply {
        match command {
            Command::Join { concert } => return self.join(who, concert),
            Command::Leave => {
                let account = who.account()?;
                self.concerts[who.line].line.find(account, self.now).ok_or("INVALID_QUEUE_TOKEN")?;
                if let Some(order) = self.held_by(account, who.line) {
                    self.orders[order].canceled = true;
                    self.void_windows(order);
                }
                self.end_turn(account, who.line);
            }
            Command::Steer { concert: id, paused, limit, batch_size } => {
                who.organises()?;
                refuse_if(limit == 0, INVALID)?;
                let concert = &mut self.concerts[id];
                (concert.rules.queue.limit, concert.rules.queue.batch_size) = (limit, batch_size);
                if std::mem::replace(&mut concert.line.paused, paused) != paused {
                    concert.skip_to_next_batch(self.now);
                }
                self.settle(id);
            }
            Command::Dates { concert } => {
                self.browse(who, concert)?;
                let unsold = |id: usize| self.dates[id].prices().len() - self.gone_for_good(id);
                let on_sale = |&id: &usize| self.dates[id].is_open(self.now) && unsold(id) > 0;
                let dates = (0..self.dates.len()).filter(|&id| self.dates[id].concert == concert).filter(on_sale);
                return Ok(dates.map(|id| id as i64).collect());
            }
        }
        Ok(vec![])
    }

    fn join(&mut self, who: Who, id: usize) -> Reply {
        let (account, now, rules) = (who.account()?, self.now, &self.concerts[id].rules);
        refuse_if(!rules.published, NOT_FOUND)?;
        refuse_if(rules.queue_opens.is_some_and(|opening| now < opening), "SALE_CLOSED")?;
        refuse_if(!self.dates.iter().any(|date| date.concert == id && date.is_open(now)), "SALE_CLOSED")?;
        refuse_if(rules.verified_only && !self.accounts[account].verified, "FORBIDDEN")?;

        let expires = now + rules.queue.token_seconds;
        let line = &mut self.concerts[id].line;
        let had_a_line = !line.next().is_empty();
        let index = line.find(account, now).unwrap_or_else(|| {
            line.arrivals += 1;
            super::push(
                &mut line.tokens,
                Token { account, number: line.arrivals, stage: Stage::Waiting, expires, seen: 0 },
            )
        });
        let token = &mut line.tokens[index];
        match token.stage {
            Stage::Aside => (token.stage, token.expires) = (Stage::Back, expires),
            Stage::Waiting | Stage::Back => token.expires = expires,
            Stage::Active => {}
        }
        let number = token.number as i64;
        self.settle_after(id, had_a_line);
        Ok(vec![number])
    }

    /// The caller's account, if it is their turn at `concert`.
    pub(super) fn admitted(&self, who: Who, concert: usize) -> Result<usize, Code> {
        let account = who.account()?;
        let place = self.concerts[concert].place(account, self.now).filter(|_| who.line == concert);
        refuse_if(place.ok_or("INVALID_QUEUE_TOKEN")? != Some(0), "STILL_WAITING").map(|()| account)
    }

    /// What a look at a concert's dates or seats begins with.
    pub(super) fn browse(&mut self, who: Who, concert: usize) -> Result<usize, Code> {
        let account = self.admitted(who, concert)?;
        refuse_if(!self.concerts[concert].rules.published, NOT_FOUND)?;
        self.note_activity(who);
        Ok(account)
    }

    pub(super) fn note_activity(&mut self, who: Who) {
        if let Ok(account) = self.admitted(who, who.line) {
            let line = &mut self.concerts[who.line].line;
            let index = line.find(account, self.now).unwrap();
            line.tokens[index].seen = self.now;
        }
    }

    pub(super) fn turn_ends(&self, account: usize, concert: usize) -> i64 {
        let line = &self.concerts[concert].line;
        line.tokens[line.find(account, self.now).unwrap()].expires
    }

    pub(super) fn end_turn(&mut self, account: usize, concert: usize) {
        let line = &mut self.concerts[concert].line;
        let had_a_line = !line.next().is_empty();
        line.tokens.retain(|token| token.account != account);
        self.settle_after(concert, had_a_line);
    }

    /// At the opening, puts those who came early in the order that anyone can work out from the seed.
    pub(super) fn draw(&mut self, id: usize) {
        let concert = &mut self.concerts[id];
        if concert.awaits_draw() && concert.has_opened(self.now) {
            let Line { seed, tokens, is_drawn, .. } = &mut concert.line;
            tokens.sort_by_key(|token| Sha256::digest(format!("{seed}:{}", token.number)).to_vec());
            *is_drawn = true;
            self.settle(id);
        }
    }

    pub(super) fn settle(&mut self, id: usize) {
        self.settle_after(id, !self.concerts[id].line.next().is_empty());
    }

    /// A batch that fell due before there was a line has left empty.
    fn settle_after(&mut self, id: usize, had_a_line: bool) {
        let (concert, now) = (&mut self.concerts[id], self.now);
        concert.line.tokens.retain(|token| now < token.expires);
        let (rules, mut next) = (concert.rules.queue, concert.line.next());
        if !concert.has_opened(now) || concert.line.paused || concert.awaits_draw() || next.is_empty() {
            return;
        }
        if rules.in_batches {
            if now < concert.line.next_batch {
                return;
            }
            concert.skip_to_next_batch(now);
            if !had_a_line {
                return;
            }
            next.truncate(rules.batch_size);
        }
        let in_the_way = (concert.line.at(Stage::Active).len() + next.len()).saturating_sub(rules.limit);
        let idle = self.idle(id);
        let line = &mut self.concerts[id].line;
        idle.into_iter().take(in_the_way).for_each(|index| line.tokens[index].stage = Stage::Aside);
        for index in next.into_iter().take(rules.limit.saturating_sub(line.at(Stage::Active).len())) {
            let token = &mut line.tokens[index];
            (token.stage, token.seen, token.expires) = (Stage::Active, now, now + rules.token_seconds);
        }
    }

    /// Those who may be set aside, longest idle first.
    fn idle(&self, id: usize) -> Vec<usize> {
        let Concert { line, rules, .. } = &self.concerts[id];
        let is_idle = |token: &Token| {
            rules.queue.idle_seconds.is_some_and(|seconds| token.seen + seconds <= self.now)
                && self.held_by(token.account, id).is_none()
        };
        let mut idle = line.at(Stage::Active);
        idle.retain(|&index| is_idle(&line.tokens[index]));
        idle.sort_by_key(|&index| (line.tokens[index].seen, line.tokens[index].number));
        idle
    }
}
