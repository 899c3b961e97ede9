//! Accounts for a site that has a login of its own.

use super::{Account, Employee, Handle, roster::bind};
use crate::{
    AccountId, Caller, Decision, Text, Won, World,
    input::{self, Checks},
    journal::{self, Action, Target},
    wallet::{self, Posting, Source},
};

const ACCOUNTS_A_CALL: usize = 1_000;

form! {
    pub struct AccountsForm {
        pub accounts: Vec<ExternalAccount>,
    }

    #[serde(deny_unknown_fields)]
    pub struct ExternalAccount {
        pub external_id: String,
        pub name: Option<String>,
        pub trainee_id: Option<String>,
        /// Applies on creation only.
        pub credit: Option<Won>,
    }
}

wire! {
    pub struct ImportedAccount {
        pub external_id: Text,
        pub user_id: AccountId,
        pub access_token: String,
    }
}

struct Wanted {
    external_id: Text,
    name: Option<Text>,
    trainee: Option<Text>,
    credit: Won,
}

pub fn import(world: &mut World, caller: &Caller, form: &AccountsForm) -> Decision<Vec<ImportedAccount>> {
    caller.organiser()?;
    let wanted = form.check()?;
    wanted.iter().filter_map(|one| one.trainee.as_ref()).for_each(|trainee| world.want::<Employee>(trainee));
    let handles = world.get_all::<Handle>(wanted.iter().map(|one| Handle::of_external_id(&one.external_id)))?;
    world.get_all::<Account>(handles.into_iter().flatten().map(|handle| handle.account))?;

    journal::record(world, caller, Action::ImportAccounts, Target::People { count: wanted.len() });
    wanted.into_iter().enumerate().map(|(index, one)| import_one(world, caller, one, index)).collect()
}

fn import_one(world: &mut World, caller: &Caller, wanted: Wanted, index: usize) -> Decision<ImportedAccount> {
    let Wanted { external_id, name, trainee, credit } = wanted;
    let handle = Handle::of_external_id(&external_id);
    let before = match world.get::<Handle>(&handle)? {
        Some(handle) => world.require::<Account>(&handle.account)?,
        None => {
            let opened = Account::open(world, external_id.clone(), caller.lang);
            let account = Account { external_id: Some(external_id.clone()), verified: true, ..opened };
            world.insert(Handle { name: handle, account: account.id });
            world.insert(account.clone());
            if credit > Won::ZERO {
                wallet::post(world, account.id, Posting::of(Source::Credit, credit))?;
            }
            account
        }
    };
    let mut account = Account { name: name.unwrap_or_else(|| before.name.clone()), ..before.clone() };
    if let Some(trainee) = trainee {
        let employee = world
            .get(&trainee)?
            .unwrap_or_else(|| Employee { name: account.name.clone(), ..Employee::newcomer(world, trainee) });
        bind(world, &mut account, employee).map_err(|fault| fault.at(format!("accounts[{index}].traineeId")))?;
    }
    let access_token = account.start_session(world).access_token;
    if account != before {
        world.put(account);
    }
    Ok(ImportedAccount { external_id, user_id: before.id, access_token })
}

impl AccountsForm {
    fn check(&self) -> Decision<Vec<Wanted>> {
        input::count(self.accounts.len(), 1..=ACCOUNTS_A_CALL).map_err(|fault| fault.at("accounts"))?;
        let mut checks = Checks::default();
        let check = |(index, one): (usize, &ExternalAccount)| {
            let name = one.name.as_ref().map(|name| input::text(name, input::NAME_CHARS)).transpose();
            let trainee = one.trainee_id.as_deref().map(input::trainee).transpose();
            let credit = input::amount(one.credit.unwrap_or_default(), 0);
            let external_id = input::text(&one.external_id, input::NAME_CHARS);
            Wanted {
                external_id: checks.take(format_args!("accounts[{index}].externalId"), external_id),
                name: checks.take(format_args!("accounts[{index}].name"), name),
                trainee: checks.take(format_args!("accounts[{index}].traineeId"), trainee),
                credit: checks.take(format_args!("accounts[{index}].credit"), credit),
            }
        };
        let wanted = self.accounts.iter().enumerate().map(check).collect();
        checks.finish()?;
        Ok(wanted)
    }
}
