//! Finding accounts and employees for the console.

use usher_domain::{
    Caller,
    account::{Account, Employee, Handle, Profile, TypedAddress},
    input,
    search::{Scope, Words},
};

use crate::{
    Engine, Outcome,
    search::{Found, List, has_term},
    store::Param::{Int, Str},
};

const PEOPLE_FOUND: usize = 50;

impl Engine {
    /// The newest 50 people with a word in their name, address or external id that begins so. A whole address or
    /// account id finds just its owner, and the owner of a whole external id comes first.
    pub async fn search_people(&self, caller: &Caller, typed: &str) -> Outcome<Vec<Profile>> {
        caller.organiser()?;
        let owners = match (typed.trim().parse(), TypedAddress::new(typed)) {
            (Ok(id), _) => Vec::from_iter(self.store.get::<Account>(id).await?),
            (_, Ok(address)) => self.accounts_at(&address).await?,
            _ => Vec::new(),
        };
        if !owners.is_empty() {
            return self.profiles(owners).await;
        }
        let mut people = self.newest_people(Words::new(typed)).await?;
        if let Ok(id) = input::text(typed, input::NAME_CHARS)
            && let Some(handle) = self.store.get::<Handle>(Handle::of_external_id(&id)).await?
            && let Some(owner) = self.store.get::<Account>(handle.account).await?
        {
            people.retain(|other| other.id != owner.id);
            people.insert(0, owner);
            people.truncate(PEOPLE_FOUND);
        }
        self.profiles(people).await
    }

    /// Up to `most` employees whose number comes after `after`, with a word in their number, name or address that begins so.
    pub async fn employees(&self, caller: &Caller, typed: &str, after: &str, most: u32) -> Outcome<Vec<Employee>> {
        caller.lecture_organiser()?;
        let (console, after, most) = (self.store.console(), after.replace('\0', ""), Int(most.into()));
        let Some(words) = Words::new(typed) else {
            return Ok(console.select("WHERE trainee > $1 ORDER BY trainee LIMIT $2", &[Str(&after), most]).await?);
        };
        let matching = format!(
            "SELECT owner AS found FROM search_texts WHERE scope = '{}' AND owner > $1 AND {} ORDER BY owner LIMIT $3",
            Scope::Employee.name(),
            has_term("$2")
        );
        Ok(console.rows(&matching, &[Str(&after), Str(&words.in_joined()), most]).await?)
    }

    async fn newest_people(&self, words: Option<Words>) -> Outcome<Vec<Account>> {
        let (console, order, most) = (self.store.console(), "t.id DESC", PEOPLE_FOUND);
        let Some(words) = words else {
            return Ok(console.select(&format!("ORDER BY {order} LIMIT {most}"), &[]).await?);
        };
        let everyone = List { scopes: Scope::OF_ACCOUNTS, account: "id", filter: "true", order, most };
        Ok(match console.search(&words, everyone, 0).await? {
            Found::Rows(people) => people,
            Found::Accounts(ids) => console.in_order(ids.into_iter().take(most).collect()).await?,
        })
    }
}
