//! PostgreSQL finds each row by its key, whatever its statistics say.

use std::time::Duration;

use serde_json::json;
use usher_domain::PageQuery;

use crate::site::*;

const PEOPLE: i64 = 40;

/// A site is quiet before a sale, and that is when its tables are analysed.
#[tokio::test]
async fn statistics_from_before_a_sale_cause_no_scans() {
    let mut database = Database::postgres().await;
    let name = format!("plans_{}", rand::random::<u64>());
    let observer = Database { url: database.url.clone(), folder: tempfile::tempdir().unwrap() };
    database.url += &format!("&application_name={name}");
    let site = Site::on(database).await;
    for _ in 0..PEOPLE {
        site.apply_for(&site.boss, site.talk(1, json!({})).await, "regular".into()).await.unwrap();
    }
    let (show, lecture) = (site.show(json!({})).await, site.talk(1_000, json!({})).await);
    for table in ["applications", "reservations", "tokens", "seats", "entries", "tickets"] {
        observer.execute(&format!("VACUUM ANALYZE {table}")).await;
    }

    for (seat, buyer) in (1..).zip(site.crowd(&show, PEOPLE as usize, PRICE).await) {
        site.apply_for(&site.boss, lecture, seat.to_string().into()).await.unwrap();
        let receipt = site.buy(&buyer, show.dates[0], &[seat]).await;
        site.order(&buyer, receipt.reservation_id).await.unwrap();
        let account = buyer.account().unwrap();
        assert_eq!(site.orders(&buyer, account, true, PageQuery::of(5)).await.unwrap().contents.len(), 1);
        assert_eq!(site.ledger(&buyer, account, PageQuery::of(5)).await.unwrap().contents.len(), 2);
    }
    site.engine.close().await;
    // A session hands in its counts as it ends.
    let sessions = format!("SELECT count(*) FROM pg_stat_activity WHERE application_name = '{name}'");
    while observer.number(&sessions).await > 0 {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }

    let counted = async |index: &str, count: &str| {
        let filter = format!("schemaname = current_schema() AND indexrelname = '{index}'");
        observer.number(&format!("SELECT {count} FROM pg_stat_user_indexes WHERE {filter}")).await
    };
    assert_eq!(counted("applications_by_lecture", "idx_scan").await, 0);
    assert_eq!(counted("reservations_by_account", "idx_scan").await, PEOPLE);
    assert_eq!(counted("entries_by_account", "idx_scan").await, PEOPLE);
    for index in ["applications_by_employee", "reservations_pkey", "tokens_pkey", "tickets_pkey"] {
        assert!(counted(index, "idx_scan").await >= PEOPLE, "{index} was not used");
        let read = counted(index, "idx_tup_read").await;
        assert!(read <= 6 * PEOPLE, "{read} rows were read through {index}");
    }
}
