//! What a run did, held against the engine's own source, so that no command is left out.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, fs,
    path::Path,
};

use super::model::{Command, Model, Reply};

/// They write too, but are steps of their own: a restart, and the schedulers.
const NOT_COMMANDS: [&str; 5] = ["beat", "close", "open", "start_schedulers", "tick"];

/// For each of the engine's methods, how often it had each outcome.
#[derive(Default)]
pub struct Tally {
    commands: BTreeMap<String, BTreeMap<&'static str, usize>>,
    /// How many card returns had each reason, and each end.
    returns: BTreeMap<String, usize>,
}

impl Tally {
    pub fn count(&mut self, command: &Command, reply: &Reply) {
        let outcome = reply.as_ref().map_or_else(|code| *code, |_| "ok");
        *self.commands.entry(method_of(command)).or_default().entry(outcome).or_default() += 1;
    }

    pub fn count_returns(&mut self, model: &Model) {
        for name in model.returns.iter().flat_map(|back| [format!("{:?}", back.reason), format!("{:?}", back.progress)])
        {
            *self.returns.entry(name).or_default() += 1;
        }
    }

    pub fn assert_that_every_command_succeeded(&self) {
        for name in ["Refund", "DateCanceled", "NoSeats", "Unspent", "Sent", "Refused"] {
            assert!(self.returns.contains_key(name), "no card return was {name}");
        }
        assert!(self.commands["pay_by_card"].contains_key("PAYMENT_IN_PROGRESS"), "nobody tried to pay twice");
        let succeeded = self.commands.iter().filter(|(_, outcomes)| outcomes.contains_key("ok"));
        let succeeded: BTreeSet<String> = succeeded.map(|(name, _)| name.clone()).collect();
        let writers = public_methods_that_write();
        let missed: Vec<_> = writers.difference(&succeeded).collect();
        assert!(missed.is_empty(), "these write, and never succeeded in the simulation: {missed:?}");
        let unknown: Vec<_> = succeeded.difference(&writers).collect();
        assert!(unknown.is_empty(), "these were simulated, but not found among the methods that write: {unknown:?}");
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.commands.iter().try_for_each(|(name, outcomes)| writeln!(formatter, "{name}: {outcomes:?}"))?;
        let total: usize = self.commands.values().flat_map(BTreeMap::values).sum();
        write!(formatter, "{total} commands of {} kinds; card returns: {:?}", self.commands.len(), self.returns)
    }
}

/// `Seating(CancelHold { .. })` is for `cancel_hold`.
pub fn method_of(command: &Command) -> String {
    let printed = format!("{command:?}");
    let variant = printed.split(|letter: char| !letter.is_alphabetic()).nth(1).unwrap();
    variant.chars().fold(String::new(), |mut name, letter| {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.extend(letter.to_lowercase());
        name
    })
}

struct Method {
    name: String,
    is_public: bool,
    /// Without white space.
    body: String,
}

/// Those from which a chain of calls leads to the writer.
fn public_methods_that_write() -> BTreeSet<String> {
    let methods = methods_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut writers = vec!["submit_in"];
    let mut looked_at = 0;
    while let Some(writer) = writers.get(looked_at) {
        let calls = [format!("self.{writer}("), format!("engine.{writer}(")];
        for method in &methods {
            if calls.iter().any(|call| method.body.contains(call)) && !writers.contains(&&*method.name) {
                writers.push(&method.name);
            }
        }
        looked_at += 1;
    }
    let public = methods.iter().filter(|method| method.is_public).map(|method| &*method.name);
    public.filter(|name| writers.contains(name) && !NOT_COMMANDS.contains(name)).map(String::from).collect()
}

/// The methods of `Engine`, found by the layout that rustfmt gives them.
fn methods_under(path: &Path) -> Vec<Method> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| methods_under(&entry.unwrap().path())).collect();
    }
    let source = fs::read_to_string(path).unwrap();
    let blocks = source.split("\nimpl Engine {\n").skip(1).map(|rest| rest.split_once("\n}\n").unwrap().0);
    let method = |text: &str| {
        let code: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
        let code = code.join(" ");
        let (qualifiers, rest) = code.split_once("fn ")?;
        let name = rest.split(['(', '<']).next()?.into();
        Some(Method { name, is_public: qualifiers.contains("pub "), body: rest.replace(' ', "") })
    };
    blocks.flat_map(|block| block.split("\n    }\n")).filter_map(method).collect()
}
