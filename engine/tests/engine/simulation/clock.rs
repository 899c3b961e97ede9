//! The steps that move the clock, set it wrong, or stop the nodes. Node 0 does the beating.

use futures_util::future::join_all;
use usher_engine::Engine;

use super::{
    model::clock::{LONGEST_GAP, LONGEST_OUTAGE, WrongClock},
    run::Run,
};

impl Run<'_> {
    /// With the site up. Days go in one stride, since a gap that long counts in full.
    pub async fn pass(&mut self, seconds: i64, tick: bool) {
        let mut left = seconds;
        while left > 0 {
            let stride = if left > LONGEST_OUTAGE { left } else { left.min(LONGEST_GAP) };
            left -= stride;
            self.site.skip(stride);
            let was_wrong = self.model.wrong_clock.is_some();
            self.model.beat_after(stride);
            self.nodes[0].beat().await.unwrap();
            if was_wrong {
                self.catch_up().await;
            }
        }
        if tick {
            self.model.tick();
            for node in &self.nodes {
                node.tick().await.unwrap();
            }
            self.catch_up().await;
        }
    }

    /// The nodes are stopped, or else they run and cannot write.
    pub async fn outage(&mut self, seconds: i64, stopped: bool) {
        self.site.skip(seconds);
        self.model.pass_unattended(seconds);
        if stopped {
            self.restart_all().await;
        }
        self.compare_shown().await;
        self.nodes[0].beat().await.unwrap();
        self.pass(0, self.plan.punctual).await;
    }

    /// Sets the clock this far ahead of the site's time; 0 corrects it.
    pub async fn set_clock(&mut self, ahead: i64) {
        let before = self.model.wrong_clock.map_or(0, |clock| clock.ahead);
        self.site.config.clock.step((ahead - before) * 1000);
        self.model.wrong_clock = (ahead != 0).then_some(WrongClock { ahead, since: self.model.now });
        self.catch_up().await;
        self.nodes[0].beat().await.unwrap();
    }

    /// While the clock is wrong, node 0 starts alone, and any other beside it.
    pub async fn restart(&mut self, node: usize) {
        if node == 0 && self.model.wrong_clock.is_some() {
            self.restart_all().await;
            self.model.believe_the_clock();
            return self.pass(0, self.plan.punctual).await;
        }
        self.nodes[node].close().await;
        self.nodes[node] = match self.model.wrong_clock {
            Some(_) => self.site.node_beside(&self.nodes[0]).await,
            None => self.site.node().await,
        };
    }

    async fn restart_all(&mut self) {
        join_all(self.nodes.iter().map(Engine::close)).await;
        self.nodes = join_all((0..self.plan.nodes).map(|_| self.site.node())).await;
        self.catch_up().await;
    }
}
