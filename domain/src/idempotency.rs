//! A repeated request gets its first success again.

use serde::{Serialize, de::DeserializeOwned};

use crate::{Caller, Code, Decision, Instant, Refusal, Text, World, input, secret};

/// An `Idempotency-Key`, and a digest of the request that carried it.
#[derive(Debug)]
pub struct Retry {
    key: Text,
    request: Text,
}

impl Retry {
    pub fn new(key: &str, path: &str, body: &[u8]) -> Result<Self, Refusal> {
        let key = input::text(key, input::NAME_CHARS).map_err(|fault| fault.at("Idempotency-Key"))?;
        Ok(Self { key, request: secret::digest(format!("{path} {}", secret::digest(body))) })
    }
}

row! {
    Answer in "answers" (caller: Text, name: Text) {
        request: Text,
        result: Text,
        expires_at: Instant,
    }
}

/// Runs `rule`, unless the caller's key has had its success within a day.
pub fn once<T: Serialize + DeserializeOwned>(
    world: &mut World,
    caller: &Caller,
    rule: impl FnOnce(&mut World) -> Decision<T>,
) -> Decision<T> {
    let (Some(retry), Some(identity)) = (&caller.retry, &caller.identity) else {
        return rule(world);
    };
    let (caller, name) = (Text::from(identity.principal.to_string()), retry.key.clone());
    if let Some(first) = world.get::<Answer>(&(caller.clone(), name.clone()))?
        && world.now < first.expires_at
    {
        if first.request != retry.request {
            return Err(Code::IdempotencyConflict.into());
        }
        // The last release may have stored it, so a field that is new in a reply needs `#[serde(default)]`.
        return Ok(serde_json::from_str(&first.result).map_err(Refusal::unexpected)?);
    }
    let value = rule(world)?;
    let result = serde_json::to_string(&value).map_err(Refusal::unexpected)?.into();
    world.put(Answer { caller, name, request: retry.request.clone(), result, expires_at: world.now.plus_days(1) });
    Ok(value)
}
