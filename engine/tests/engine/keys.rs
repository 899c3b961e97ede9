//! API keys, and what becomes of them when their issuer goes.

use serde_json::json;
use usher_domain::{AccountId, Caller, Role, account::RoleForm};

use crate::site::*;

const REMOVAL: RoleForm = RoleForm { role: Role::Member, revoke_keys: true };

async fn organiser(site: &Site, name: &str) -> (Caller, AccountId) {
    let accounts = form(json!({"accounts": [{"externalId": name}]}));
    let made = site.import_accounts(&site.boss, accounts).await.unwrap().remove(0);
    site.set_role(&site.boss, made.user_id, Role::Organiser).await.unwrap();
    (site.identify(&made.access_token).await.unwrap(), made.user_id)
}

async fn issue(site: &Site, issuer: &Caller, name: &str) -> usher_engine::Outcome<String> {
    Ok(site.issue_key(issuer, form(json!({"name": name, "role": "ORGANISER"}))).await?.api_key)
}

/// Each key in force, oldest first, with its issuer.
async fn listed(site: &Site) -> Vec<String> {
    let keys = site.api_keys(&site.boss).await.unwrap().into_iter().rev();
    keys.map(|key| format!("{}: {}", key.name, key.issuer.map(|issuer| issuer.name).unwrap_or_default())).collect()
}

on_both! {
    async fn removal_can_revoke_a_persons_keys_and_those_that_the_keys_issued(site) {
        let ((ann, ann_id), (bo, bo_id)) = (organiser(site, "Ann").await, organiser(site, "Bo").await);
        let first = issue(site, &ann, "first").await.unwrap();
        let second = issue(site, &site.identify(&first).await.unwrap(), "second").await.unwrap();
        let kept = issue(site, &bo, "kept").await.unwrap();
        issue(site, &site.boss, "own").await.unwrap();
        assert_eq!(listed(site).await, ["first: Ann", "second: Ann", "kept: Bo", "own: "]);

        refused!(site.set_role(&ann, ann_id, REMOVAL).await, InvalidRequest, "role");
        site.identify(&first).await.unwrap();
        site.set_role(&bo, ann_id, REMOVAL).await.unwrap();
        site.set_role(&site.boss, bo_id, Role::Member).await.unwrap();
        assert_eq!(listed(site).await, ["kept: Bo", "own: "]);
        for key in [first, second] {
            refused!(site.identify(&key).await, Unauthenticated);
        }
        site.identify(&kept).await.unwrap();
    }

    async fn no_key_that_is_issued_during_a_removal_outlives_it(site) {
        let (ann, id) = organiser(site, "Ann").await;
        let key = site.identify(&issue(site, &ann, "old").await.unwrap()).await.unwrap();
        let (before, removal, by_person, by_key) = tokio::join!(
            biased;
            issue(site, &ann, "before"),
            site.set_role(&site.boss, id, REMOVAL),
            issue(site, &ann, "after"),
            issue(site, &key, "after"),
        );
        before.and(removal).unwrap();
        refused!(by_person, Forbidden);
        refused!(by_key, Unauthenticated);
        assert_eq!(listed(site).await, [""; 0]);
    }
}

#[tokio::test]
async fn keys_of_format_1_take_their_issuer_from_the_journal() {
    const ANN: &str = "00000000-0000-7000-8000-000000000001";
    for database in [Database::sqlite(), Database::postgres().await] {
        database.format_1().await;
        let rows = format!(
            "INSERT INTO accounts VALUES ('{ANN}', 'Ann', NULL, NULL, NULL, NULL, 'ORGANISER', 1, 'KOREAN', 0, 0);
             INSERT INTO counters VALUES ('KEY', 4), ('DEED', 5);
             INSERT INTO api_keys VALUES (1, 'a', 'ORGANISER', '', 0, 0), (2, 'a', 'ORGANISER', '', 0, 1),
                 (3, 'b', 'DOOR', '', 0, 0), (4, 'c', 'DOOR', '', 0, 0);
             INSERT INTO deeds VALUES (1, 0, 'key 0', 'ISSUE_KEY', 'a'), (2, 0, '{ANN}', 'ISSUE_KEY', 'a'),
                 (3, 0, 'key 2', 'ISSUE_KEY', 'b'), (4, 0, '{ANN}', 'REVOKE_KEY', 'a'), (5, 0, 'key 1', 'ISSUE_KEY', 'c')"
        );
        database.execute(&rows).await;
        let check = async |site: &mut Site| {
            assert_eq!(listed(site).await, ["a: ", "b: Ann", "c: "]);
            site.set_role(&site.boss, ANN.parse().unwrap(), REMOVAL).await.unwrap();
            assert_eq!(listed(site).await, ["a: ", "c: "]);
        };
        Site::on(database).await.run(check).await;
    }
}
