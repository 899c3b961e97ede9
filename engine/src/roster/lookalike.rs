//! Rows of a file whose new numbers seem to be people who are on the roster already.

use std::collections::HashMap;

use usher_domain::Fault;
use usher_domain::account::{Employee, RosterRow};

use crate::sheet::without_zeros;
use crate::store::Param::{Int, Str};
use crate::{Engine, Outcome};

const EMPLOYEES_A_READ: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Lookalike {
    pub row: RosterRow,
    /// Has the row's address, or its number but for leading zeros.
    pub known: Employee,
}

impl Lookalike {
    pub fn fault(&self) -> Fault {
        let (RosterRow { trainee: new, name: new_name, email }, Employee { trainee, name, .. }) =
            (&self.row, &self.known);
        let (reason_korean, reason) = match without_zeros(new) == without_zeros(trainee) {
            true => ("사번이 앞자리 0만 다릅니다".to_owned(), "the numbers differ only in leading zeros".to_owned()),
            false => (format!("이메일({email})이 같습니다"), format!("both have the address {email}")),
        };
        let (state_korean, state) = if self.known.active { ("", "") } else { (", 비활성", ", deactivated") };
        Fault::new(
            format!("새 사번 {new}({new_name}): 명부의 {trainee}({name}{state_korean}) 직원과 {reason_korean}."),
            format!("The new number {new} ({new_name}) seems to be {trainee} ({name}{state}): {reason}."),
        )
    }
}

impl Engine {
    /// In the order of `new_rows`, each with the first employee that it resembles.
    pub(super) async fn lookalikes(&self, new_rows: &[&RosterRow]) -> Outcome<Vec<Lookalike>> {
        let mut by_number: HashMap<&str, Option<Employee>> =
            new_rows.iter().map(|row| (without_zeros(&row.trainee), None)).collect();
        let mut by_address: HashMap<&str, Option<Employee>> = new_rows.iter().map(|row| (&*row.email, None)).collect();
        let mut after = (!new_rows.is_empty()).then(String::new);
        while let Some(last) = after {
            let params = [Str(&last), Int(EMPLOYEES_A_READ as i64)];
            let page = self
                .store
                .console()
                .select::<Employee>("WHERE trainee > $1 ORDER BY trainee LIMIT $2", &params)
                .await?;
            for employee in &page {
                let same_number = by_number.get_mut(without_zeros(&employee.trainee));
                let same_address = employee.email.as_deref().and_then(|email| by_address.get_mut(email));
                for found in same_number.into_iter().chain(same_address) {
                    found.get_or_insert_with(|| employee.clone());
                }
            }
            after = page.get(EMPLOYEES_A_READ - 1).map(|employee| employee.trainee.to_string());
        }
        let lookalike = |&row: &&RosterRow| {
            let known = by_number[without_zeros(&row.trainee)].as_ref().or(by_address[&*row.email].as_ref())?;
            Some(Lookalike { row: row.clone(), known: known.clone() })
        };
        Ok(new_rows.iter().filter_map(lookalike).collect())
    }
}
