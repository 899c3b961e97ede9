//! The search index, which follows accounts and employees at the end of each batch, so that no rule has to.

use super::Terms;
use crate::{
    Decision, Text, World,
    account::{Account, Employee},
    state::Kept,
};

words! {
    /// A part of the index.
    pub enum Scope {
        /// Accounts by name.
        Name,
        /// Accounts by address and external id. The door cannot search it, since it shows no whole address.
        Handle,
        Employee,
    }
}

impl Scope {
    pub const OF_ACCOUNTS: &[Self] = &[Self::Name, Self::Handle];
    pub const OF_EMPLOYEES: &[Self] = &[Self::Employee];

    /// As it is stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "NAME",
            Self::Handle => "HANDLE",
            Self::Employee => "EMPLOYEE",
        }
    }

    /// A roster is small enough to read through, and a row for each term would hold the write lock long in an import.
    pub fn has_term_rows(self) -> bool {
        self != Self::Employee
    }
}

row! {
    /// All the terms that someone has in a scope. The owner is an account's id, or an employee number.
    SearchText in "search_texts" (scope: Scope, owner: Text) {
        /// As [`Terms::joined`] gives them.
        terms: Text,
    }

    /// One of those terms, where its first letters find it.
    SearchTerm in "search_terms" (scope: Scope, term: Text, owner: Text) {}
}

/// A row that searches find.
trait Searchable: Kept<Key: ToString> {
    const SCOPES: &[Scope];

    /// The terms for each of [`Searchable::SCOPES`].
    fn terms(&self) -> Vec<Terms>;
}

impl Searchable for Account {
    const SCOPES: &[Scope] = Scope::OF_ACCOUNTS;

    fn terms(&self) -> Vec<Terms> {
        account_terms(&self.name, self.email.as_deref(), self.external_id.as_deref())
    }
}

impl Searchable for Employee {
    const SCOPES: &[Scope] = Scope::OF_EMPLOYEES;

    fn terms(&self) -> Vec<Terms> {
        employee_terms(&self.name, self.email.as_deref(), Some(&self.trainee))
    }
}

/// The terms for each of [`Scope::OF_ACCOUNTS`]. An imported account is often named for its external id,
/// which is then indexed once.
pub fn account_terms(name: &str, email: Option<&str>, external_id: Option<&str>) -> Vec<Terms> {
    vec![Terms::of([name]), Terms::of(email.into_iter().chain(external_id.filter(|&id| id != name)))]
}

pub fn employee_terms(name: &str, email: Option<&str>, number: Option<&str>) -> Vec<Terms> {
    vec![Terms::of([name].into_iter().chain(email).chain(number))]
}

/// A row that the batch wrote, with the terms that it should now have in a scope.
struct Change {
    owner: Text,
    scope: Scope,
    terms: Terms,
    is_new: bool,
}

/// Brings the index in step with the batch. A batch that wrote no account and no employee has nothing to do.
pub(crate) fn update(world: &mut World) -> Decision<()> {
    let mut changes = changes_of::<Account>(world);
    changes.extend(changes_of::<Employee>(world));
    for change in changes.iter().filter(|change| !change.is_new) {
        world.want::<SearchText>(&(change.scope, change.owner.clone()));
    }
    changes.into_iter().try_for_each(|change| apply(world, change))
}

fn changes_of<R: Searchable>(world: &mut World) -> Vec<Change> {
    let table = &*R::table(world.tables);
    let mut changes = Vec::new();
    for (key, row) in table.edits() {
        let terms = row.as_ref().map_or_else(|| vec![Terms::default(); R::SCOPES.len()], R::terms);
        if table.stored(key).is_some_and(|stored| stored.terms() == terms) {
            continue;
        }
        let (owner, is_new) = (Text::from(key.to_string()), table.is_new(key));
        let change = |(&scope, terms)| Change { owner: owner.clone(), scope, terms, is_new };
        changes.extend(R::SCOPES.iter().zip(terms).map(change));
    }
    changes
}

/// The old terms are read and not made again, so they all go even if a later Unicode spells them otherwise.
fn apply(world: &mut World, Change { owner, scope, terms, is_new }: Change) -> Decision<()> {
    let stored = if is_new { None } else { world.get::<SearchText>(&(scope, owner.clone()))? };
    let before = stored.map(|stored| Terms::from_joined(&stored.terms)).unwrap_or_default();
    if before == terms {
        return Ok(());
    }
    if scope.has_term_rows() {
        for term in before.0.difference(&terms.0) {
            world.delete::<SearchTerm>((scope, term.clone(), owner.clone()));
        }
        for term in terms.0.difference(&before.0) {
            world.insert(SearchTerm { scope, term: term.clone(), owner: owner.clone() });
        }
    }
    if terms.is_empty() {
        world.delete::<SearchText>((scope, owner));
    } else if before.is_empty() {
        world.insert(SearchText { owner, scope, terms: terms.joined() });
    } else {
        world.put(SearchText { owner, scope, terms: terms.joined() });
    }
    Ok(())
}
