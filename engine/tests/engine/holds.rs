//! Seats, holds, and correcting what is on sale.

use serde_json::json;
use usher_domain::{SeatNumber, Won, ticket::OrderStatus};

use crate::site::*;

on_both! {
    async fn a_hold_takes_all_its_seats_or_none_and_a_loss_costs_no_turn(site) {
        let show = site.show(json!({})).await;
        let ([winner, loser], date) = (site.buyers(&show, 0).await, show.dates[0]);
        site.take(&winner, date, &[7]).await.unwrap();
        refused!(site.take(&loser, date, &[6, 7, 8]).await, SeatTaken);
        site.take(&loser, date, &[8]).await.unwrap();
        let seats = site.seats(&loser, show.id, date, 1).await.unwrap();
        let taken: Vec<_> = seats.iter().filter(|seat| !seat.available).map(|seat| (seat.number.0, seat.mine)).collect();
        assert_eq!(taken, [(7, false), (8, true)]);
    }

    async fn an_account_has_one_hold_and_a_limit_for_each_date(site) {
        let show = site.show(json!({"dates": [date(5), date(6)]})).await;
        let ([mut buyer], first) = (site.buyers(&show, 9 * PRICE).await, show.dates[0]);
        for seats in [&[0][..], &[51], &[3, 3], &[]] {
            refused!(site.take(&buyer, first, seats).await, InvalidRequest, "seatNumbers");
        }
        let hold = site.take(&buyer, first, &[1, 2, 3]).await.unwrap();
        site.skip(5);
        assert_eq!(site.take(&buyer, first, &[3, 2, 1]).await.unwrap(), hold);
        refused!(site.take(&buyer, show.dates[1], &[1, 2, 3]).await, HoldExists);
        site.pay(&buyer, hold.reservation_id).await.unwrap();
        site.enter(&mut buyer, &show).await;
        refused!(site.take(&buyer, first, &[4, 5]).await, SeatLimit);
        site.take(&buyer, show.dates[1], &[1, 2, 3, 4]).await.unwrap();
    }

    async fn a_hold_lapses_at_its_deadline_and_the_sweep_spares_the_next_holder(site) {
        let show = site.show(json!({})).await;
        let ([slow, quick], date) = (site.buyers(&show, PRICE).await, show.dates[0]);
        let hold = site.take(&slow, date, &[1, 2]).await.unwrap().reservation_id;
        site.skip(299);
        refused!(site.take(&quick, date, &[1]).await, SeatTaken);
        site.skip(1);
        assert_eq!(site.order(&slow, hold).await.unwrap().status, OrderStatus::Canceled);
        assert_eq!(site.dates(&quick, show.id).await.unwrap()[0].row().available_seat_count, 50);
        refused!(site.pay(&slow, hold).await, HoldExpired);
        site.buy(&quick, date, &[1]).await;
        assert_eq!(site.database.number("SELECT count(*) FROM seats").await, 1);
        site.take(&slow, date, &[5]).await.unwrap();
        site.pass(300).await;
        assert_eq!(site.database.number("SELECT count(*) FROM reservations WHERE state = 'LAPSED'").await, 2);
        assert_eq!(site.database.number("SELECT max(number) FROM seats").await, 1);
    }

    async fn a_hold_ends_with_its_token(site) {
        let show = site.show(json!({"queue": {"tokenSeconds": 100}})).await;
        let ([buyer, other], date) = (site.buyers(&show, 0).await, show.dates[0]);
        assert_eq!(site.take(&buyer, date, &[1]).await.unwrap().hold_expires_at, START.plus_seconds(100).stamp());
        site.leave(&buyer).await.unwrap();
        let hold = site.take(&other, date, &[1]).await.unwrap().reservation_id;
        site.cancel_hold(&other, hold).await.unwrap();
        refused!(site.pay(&other, hold).await, ReservationCanceled);
    }

    async fn best_available_is_front_then_centre_and_never_split(site) {
        let show = site.show(json!({"dates": [hall(2, 6)]})).await;
        let mut given = Vec::new();
        for (buyer, count) in site.crowd(&show, 4, 0).await.iter().zip([2, 3, 2, 3]) {
            let hold = site.hold(buyer, form(json!({"dateId": show.dates[0], "bestAvailable": {"count": count}}))).await;
            given.push(hold.map(|hold| hold.value.seat_numbers.iter().map(|seat| seat.0).collect()).unwrap_or(vec![]));
        }
        assert_eq!(given, [vec![3, 4], vec![8, 9, 10], vec![1, 2], vec![]]);
    }

    async fn blocked_seats_are_off_sale_until_released_or_given_away(site) {
        let show = site.show(json!({"dates": [hall(1, 3)]})).await;
        let ([buyer, guest], date) = (site.buyers(&show, 0).await, show.dates[0]);
        site.block_seats(&site.boss, date, form(json!({"seatNumbers": [1, 2, 3]}))).await.unwrap();
        refused!(site.take(&buyer, date, &[1]).await, SeatTaken);
        assert_eq!(site.token(&buyer).await.unwrap().seats_left, 0);
        site.release_seats(&site.boss, date, form(json!({"seatNumbers": [1]}))).await.unwrap();
        site.take(&buyer, date, &[1]).await.unwrap();
        let gift = |seats: &[u32]| form(json!({"userId": guest.account().unwrap(), "seatNumbers": seats}));
        refused!(site.give_seats(&site.boss, date, gift(&[1, 2])).await, SeatTaken);
        refused!(site.give_seats(&guest, date, gift(&[2])).await, Forbidden);
        let receipt = site.give_seats(&site.boss, date, gift(&[2])).await.unwrap();
        assert_eq!((receipt.amount, receipt.tickets[0].seat_number), (Won::ZERO, SeatNumber(2)));
    }

    async fn a_correction_spares_holds_and_cannot_move_taken_seats(site) {
        let show = site.show(json!({})).await;
        let ([holder, later], date) = (site.buyers(&show, 20_000).await, show.dates[0]);
        let hold = site.take(&holder, date, &[1]).await.unwrap().reservation_id;
        site.edit_date(&site.boss, date, form(json!({"price": 16_000}))).await.unwrap();
        refused!(site.edit_date(&site.boss, date, form(json!({"sections": [{"rows": 4}]}))).await, InvalidRequest, "sections");
        let balcony = json!({"name": "Balcony", "rows": 1, "seatsPerRow": 2, "price": 1_000});
        site.edit_date(&site.boss, date, form(json!({"sections": [{}, balcony]}))).await.unwrap();
        assert_eq!(site.pay(&holder, hold).await.unwrap().value.amount, Won(PRICE));
        assert_eq!(site.buy(&later, date, &[2, 51]).await.amount, Won(17_000));
    }

    async fn a_hold_that_ran_out_stands_in_nobodys_way_before_that_is_recorded(site) {
        let show = site.show(json!({"holdSeconds": 60})).await;
        let ([holder], date) = (site.buyers(&show, 0).await, show.dates[0]);
        site.take(&holder, date, &[50]).await.unwrap();
        site.skip(60);
        site.erase(&holder, holder.account().unwrap(), Won::ZERO).await.unwrap();
        site.edit_date(&site.boss, date, form(json!({"sections": [{"rows": 4}]}))).await.unwrap();
        assert_eq!(site.live(&site.boss, show.id).await.unwrap().seats_left, 40);
        site.pass(0).await;
        assert_eq!(site.live(&site.boss, show.id).await.unwrap().seats_left, 40);
    }

    async fn a_bad_concert_names_every_fault_and_leaves_nothing(site) {
        let bad = json!({"name": " ", "artist": "a\0b", "holdSeconds": 0, "dates": [hall(3, 667), date(-1), {}]});
        let refusal = site.try_show(bad).await.unwrap_err();
        let fields: Vec<&str> = refusal.faults.iter().map(|(field, _)| field.as_str()).collect();
        assert_eq!(fields, [
            "name", "artist", "holdSeconds", "dates[0].sections[0].rows", "dates[1].startsAt",
            "dates[2].startsAt", "dates[2].venue", "dates[2].price",
        ]);
        assert_eq!(site.database.number("SELECT count(*) FROM dates").await, 0);
    }

    async fn an_opening_is_read_in_the_concerts_zone(site) {
        let show = site.show(json!({"zoneId": "asia/seoul", "saleOpensAt": "2027-04-01 20:00"})).await;
        let summary = site.concert(&site.boss, show.id).await.unwrap().summary;
        assert_eq!(summary.sale_opens_at.unwrap().to_rfc3339(), "2027-04-01T11:00:00+00:00");
        assert_eq!(&*summary.zone_id, "Asia/Seoul");
    }
}
