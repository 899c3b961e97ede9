//! The calls about accounts, staff and the roster.

use serde_json::{Value, json};
use usher_domain::{
    Caller, KeyId, Lang, Role, Text,
    account::{RoleForm, RosterRow, SignedIn},
};

use super::{Call, Numbers, address, remember};
use crate::{
    simulation::model::{account, staff},
    site::{HERE, form},
};

const NAME: &str = "Sample Person";

impl Call<'_> {
    pub async fn account(&self, command: account::Command) -> Numbers {
        use account::Command::*;
        let Self { node, caller, client } = self;
        let details = |email, password| json!({"email": address(email), "password": phrase(password), "name": NAME});
        let mut session = None;
        match command {
            SignUp { email, password } => {
                session = Some(node.sign_up(caller, HERE, form(details(email, password))).await?)
            }
            SignIn { email, password } => session = Some(node.sign_in(HERE, form(details(email, password))).await?),
            SignOut => node.sign_out(caller).await?,
            SetLang { english } => {
                let lang = if english { Lang::English } else { Lang::Korean };
                node.set_lang(&Caller { lang, ..(*caller).clone() }).await?;
            }
            Erase { account, given_up } => {
                node.erase(caller, client.account(account), usher_domain::Won(given_up)).await?
            }
            SetupLink => self.keep_link(node.setup_link().await?.as_deref()),
            SetUp { link, email, password } => {
                session = Some(node.set_up(caller, HERE, self.secret(link), form(details(email, password))).await?);
            }
            ResetLink { email } => self.keep_link(Some(&node.reset_link(caller, address(email)).await?)),
            RequestReset { email } => node.request_reset(HERE, address(email)).await?,
            ResetPassword { link, password } => {
                session = Some(node.reset_password(HERE, self.secret(link), &phrase(password)).await?);
            }
            RequestVerification => node.request_verification(caller).await?,
            VerifyEmail { link } => node.verify_email(HERE, self.secret(link)).await?,
        }
        self.read_mail().await;
        Ok(session.map_or(vec![], |session| self.keep_session(session)))
    }

    pub async fn staff(&self, command: staff::Command) -> Numbers {
        use staff::Command::*;
        let Self { node, caller, client } = self;
        let text = |number: usize| Text::from(number.to_string());
        match command {
            ImportAccounts { external_id, number, credit } => {
                let account = json!({"externalId": text(external_id), "traineeId": number.map(text), "credit": credit});
                let made = node.import_accounts(caller, form(json!({"accounts": [account]}))).await?.remove(0);
                return Ok(self.keep_session(SignedIn { user_id: made.user_id, access_token: made.access_token }));
            }
            AddStaff { email, role } => {
                let fields = json!({"email": address(email), "name": NAME, "role": real(role)});
                self.keep_link(node.add_staff(caller, form(fields)).await?.as_deref());
                client.number_of(node.search_people(caller, &address(email)).await?[0].user_id);
            }
            SetRole { account, role, revoke_keys } => {
                node.set_role(caller, client.account(account), RoleForm { role: real(role), revoke_keys }).await?;
            }
            IssueKey { role } => {
                let made = node.issue_key(caller, form(json!({"name": "Simulated", "role": real(role)}))).await?;
                remember(&client.credentials, made.api_key);
                return Ok(vec![made.key_id.0]);
            }
            RevokeKey { key } => node.revoke_key(caller, KeyId(key)).await?,
            ImportEmployees { number, email } => {
                let row = RosterRow { trainee: text(number), name: NAME.into(), email: address(email).into() };
                self.keep_link(node.import_employees(caller, vec![row]).await?[0].invitation_url.as_deref());
            }
            ImportRoster { number, email, confirmed } => {
                let file = format!("사번,이름,이메일\n{number},{NAME},{}\n", address(email));
                let imported = node.import_roster(caller, file.into(), confirmed).await?;
                self.keep_link(imported.employees[0].invitation_url.as_deref());
            }
            DeleteEmployee { number } => node.delete_employee(caller, text(number)).await?,
            ReissueInvitation { number } => {
                self.keep_link(node.reissue_invitation(caller, text(number)).await?.invitation_url.as_deref());
            }
            SetEmployeeActive { number, active } => node.set_employee_active(caller, text(number), active).await?,
            AcceptInvitation { link, password } => {
                let password = password.map(phrase);
                let session = node.accept_invitation(caller, HERE, self.secret(link), password.as_deref()).await?;
                return Ok(self.keep_session(session));
            }
            RetryJobs => node.retry_jobs(caller).await?,
            DismissJobs => node.dismiss_jobs(caller, usher_engine::Dismissal::Letters).await?,
            IsRepeat => return Ok(vec![node.is_repeat(caller).await?.into()]),
        }
        Ok(vec![])
    }

    fn keep_session(&self, session: SignedIn) -> Vec<i64> {
        remember(&self.client.credentials, session.access_token);
        vec![self.client.number_of(session.user_id) as i64]
    }

    fn keep_link(&self, url: Option<&str>) {
        if let Some(url) = url {
            remember(&self.client.links, url.rsplit('/').next().unwrap().into());
        }
    }

    fn secret(&self, link: usize) -> String {
        self.client.links.lock().get(link).cloned().unwrap_or_default()
    }

    /// Some links are told only by mail.
    async fn read_mail(&self) {
        let newest = sqlx::query_scalar("SELECT task FROM jobs WHERE kind = 'LETTER' ORDER BY id DESC LIMIT 1");
        let task: Option<String> = newest.fetch_optional(&self.client.database).await.unwrap();
        let task: Value = task.map(|task| task.parse().unwrap()).unwrap_or_default();
        self.keep_link(task["topic"]["url"].as_str());
    }
}

fn phrase(password: usize) -> String {
    format!("password {password}")
}

fn real(role: account::Role) -> Role {
    form(format!("{role:?}").to_uppercase().into())
}
