//! Rate limits. Each node counts for itself.

use std::{hash::Hash, net::IpAddr, num::NonZeroU32, time::Duration};

use governor::{Quota, RateLimiter, middleware::NoOpMiddleware, state::keyed::DashMapStateStore};
use usher_domain::{AccountId, Caller, Code, Text};

use crate::Clock;

type Limiter<K> = RateLimiter<K, DashMapStateStore<K>, Clock, NoOpMiddleware<Duration>>;

pub(crate) struct Limits {
    writes: Limiter<AccountId>,
    guesses: Limiter<Text>,
    addresses: Limiter<IpAddr>,
}

impl Limits {
    pub fn new(clock: &Clock) -> Self {
        Self {
            writes: limiter(clock, 100, Quota::per_second(count(20))),
            guesses: limiter(clock, 10, Quota::per_minute(count(5))),
            // An office behind one address signs in together at nine.
            addresses: limiter(clock, 500, Quota::per_second(count(10))),
        }
    }

    /// API keys are not limited.
    pub fn write(&self, caller: &Caller) -> Result<(), Code> {
        caller.account().map_or(Ok(()), |account| check(&self.writes, &account))
    }

    /// One try at a secret, or one letter on request, counted under `subject`.
    pub fn guess(&self, subject: String) -> Result<(), Code> {
        check(&self.guesses, &subject.into())
    }

    /// A request from someone who is not signed in. One subscriber has a whole IPv6 /64.
    pub fn address(&self, address: IpAddr) -> Result<(), Code> {
        let subscriber = match address.to_canonical() {
            IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
            v4 => v4,
        };
        check(&self.addresses, &subscriber)
    }

    /// Forgets those who have their whole allowance back.
    pub fn tidy(&self) {
        tidy(&self.writes);
        tidy(&self.guesses);
        tidy(&self.addresses);
    }
}

fn count(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}

fn limiter<K: Hash + Eq + Clone>(clock: &Clock, burst: u32, rate: Quota) -> Limiter<K> {
    RateLimiter::new(rate.allow_burst(count(burst)), DashMapStateStore::default(), clock.clone())
}

fn check<K: Hash + Eq + Clone>(limiter: &Limiter<K>, key: &K) -> Result<(), Code> {
    limiter.check_key(key).or(Err(Code::RateLimited))
}

fn tidy<K: Hash + Eq + Clone>(limiter: &Limiter<K>) {
    limiter.retain_recent();
    limiter.shrink_to_fit();
}
