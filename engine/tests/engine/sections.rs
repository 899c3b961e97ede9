//! Correcting a date's sections, the limit on them, and the listing that their readers share.

use std::sync::Arc;

use serde_json::{Value, json};
use usher_domain::{
    Won,
    concert::{Basis, DateForm, Section},
};

use crate::site::*;

/// Sections of ten seats, one for each word.
fn named(names: &str) -> Value {
    names.split(' ').map(|name| json!({"name": name, "rows": 2, "seatsPerRow": 5, "price": PRICE})).collect()
}

fn date_of(sections: Value) -> Value {
    json!({"startsAt": at(40 * DAY), "venue": "Harbour Hall", "sections": sections})
}

fn many(count: usize) -> Value {
    named(&vec!["A"; count].join(" "))
}

fn change(sections: Value) -> DateForm {
    form(json!({"sections": sections}))
}

on_both! {
    async fn a_sold_held_or_blocked_seat_never_lands_in_another_section(site) {
        let show = site.show(json!({"dates": vec![date_of(named("A B C")); 4]})).await;
        let [buyer, holder] = site.buyers(&show, PRICE).await;
        site.buy(&buyer, show.dates[0], &[11]).await;
        site.take(&holder, show.dates[1], &[11]).await.unwrap();
        site.block_seats(&site.boss, show.dates[2], form(json!({"seatNumbers": [11]}))).await.unwrap();
        for names in ["B C D", "B A C", "A c b", "N A B C", "A N C B", "A B"] {
            for &date in &show.dates[..3] {
                refused!(site.edit_date(&site.boss, date, change(named(names))).await, InvalidRequest, "sections");
            }
            site.edit_date(&site.boss, show.dates[3], change(named(names))).await.unwrap();
        }
        for names in ["A Balcony C", "A BALCONY C D", "A BALCONY C D D", "A BALCONY C D E"] {
            site.edit_date(&site.boss, show.dates[0], change(named(names))).await.unwrap();
        }
        for names in ["B Balcony C D E", "A Balcony C D E B"] {
            refused!(site.edit_date(&site.boss, show.dates[0], change(named(names))).await, InvalidRequest, "sections");
        }
        site.edit_date(&site.boss, show.dates[0], change(named("A B C D E"))).await.unwrap();
    }

    async fn the_console_cannot_replace_a_section_or_save_over_a_change_that_it_has_not_seen(site) {
        let show = site.show(json!({"dates": [date_of(named("A"))]})).await;
        let date = show.dates[0];
        let from = |price, removes| {
            let sections = vec![Section { name: "A".into(), rows: 2, seats_per_row: 5, price: Won(price) }];
            DateForm { basis: Some(Basis { sections, removes }), ..change(named("N")) }
        };
        refused!(site.edit_date(&site.boss, date, from(PRICE - 1, false)).await, InvalidRequest, "sections");
        site.block_seats(&site.boss, date, form(json!({"seatNumbers": [1]}))).await.unwrap();
        refused!(site.edit_date(&site.boss, date, from(PRICE, true)).await, InvalidRequest, "sections");
        site.edit_date(&site.boss, date, from(PRICE, false)).await.unwrap();
    }

    async fn a_concert_has_twenty_thousand_sections_at_most_and_a_stored_one_with_more_still_opens(site) {
        let mut dates = vec![date_of(many(1_000)); 19];
        dates.extend([date_of(many(998)), date(40)]);
        let too_many = [dates.clone(), vec![date_of(many(2))]].concat();
        refused!(site.try_show(json!({"dates": too_many})).await, InvalidRequest, "dates");
        let show = site.show(json!({"dates": dates})).await;
        let add = || site.add_date(&site.boss, show.id, form(date(41)));
        let (first, second) = tokio::join!(add(), add());
        first.unwrap();
        refused!(second, InvalidRequest, "sections");
        let last = show.dates[20];
        refused!(site.edit_date(&site.boss, last, change(many(2))).await, InvalidRequest, "sections");

        let grow = format!("UPDATE dates SET sections = (SELECT sections FROM dates WHERE id = 1) WHERE id = {last}");
        site.database.execute(&grow).await;
        site.restart().await;
        let dates = site.concert(&site.boss, show.id).await.unwrap().dates;
        assert_eq!(dates.iter().map(|date| date.sections.len()).sum::<usize>(), 20_999);
        site.edit_date(&site.boss, last, change(many(999))).await.unwrap();
        site.edit_date(&site.boss, last, form(json!({"venue": "Annex"}))).await.unwrap();
        refused!(site.edit_date(&site.boss, last, change(many(1_000))).await, InvalidRequest, "sections");
    }

    async fn readers_share_a_dates_listing_until_it_reads_differently(site) {
        let show = site.show(json!({"holdSeconds": 60, "dates": [date(40), date(50)]})).await;
        let ([buyer], date) = (site.buyers(&show, PRICE).await, show.dates[0]);
        let mut before = site.concert_json(&site.boss, show.id).await.unwrap().1;
        let mut made_again = async || {
            let listed = site.concert_json(&site.boss, show.id).await.unwrap().1;
            let rows = site.concert(&site.boss, show.id).await.unwrap().dates;
            for (json, row) in listed.iter().zip(rows) {
                assert_eq!(serde_json::from_slice::<Value>(json).unwrap(), json!(row));
            }
            let differs = [0, 1].map(|index| !Arc::ptr_eq(&listed[index], &before[index]));
            before = listed;
            differs
        };
        assert_eq!(made_again().await, [false, false]);
        site.take(&buyer, date, &[1]).await.unwrap();
        assert_eq!(made_again().await, [true, false]);
        site.skip(60);
        assert_eq!(made_again().await, [true, false], "the hold has run out, though nothing is written");
        site.edit_date(&site.boss, date, form(json!({"price": 1}))).await.unwrap();
        assert_eq!(made_again().await, [true, false]);
        site.cancel_date(&site.boss, show.dates[1]).await.unwrap();
        assert_eq!(made_again().await, [false, true]);
        site.skip(41 * DAY);
        assert_eq!(made_again().await, [true, false], "the date has begun");
    }
}
