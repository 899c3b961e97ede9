//! Refunds and the door.

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::{
    Code, DateId, Won,
    ticket::{CheckInForm, OrderStatus},
};

use crate::site::*;

fn scan(date: DateId, code: &str) -> CheckInForm {
    form(json!({"dateId": date, "code": code}))
}

on_both! {
    async fn returning_one_of_three_frees_that_seat_and_kills_that_code(site) {
        let show = site.show(json!({})).await;
        let ([buyer, other], date) = (site.buyers(&show, 3 * PRICE).await, show.dates[0]);
        let receipt = site.buy(&buyer, date, &[1, 2, 3]).await;
        let returned = &receipt.tickets[1];
        refused!(site.refund(&other, returned.ticket_id, None).await, ResourceNotFound);
        for _ in 0..2 {
            assert_eq!(site.refund(&buyer, returned.ticket_id, None).await.unwrap().balance, Won(PRICE));
        }
        refused!(site.check_in(&site.boss, scan(date, &returned.code)).await, TicketRefunded);
        for kept in [&receipt.tickets[0], &receipt.tickets[2]] {
            refused!(site.take(&other, date, &[kept.seat_number.0.into()]).await, SeatTaken);
            site.check_in(&site.boss, scan(date, &kept.code)).await.unwrap();
        }
        site.buy(&other, date, &[2]).await;
        assert_eq!(site.order(&buyer, receipt.reservation_id).await.unwrap().status, OrderStatus::Confirmed);
        assert_eq!(site.live(&site.boss, show.id).await.unwrap().revenue, Won(3 * PRICE));
    }

    async fn fees_rise_by_the_terms_at_purchase_and_the_start_closes_refunds(site) {
        let fees = json!([{"withinDays": 7, "percent": 10}, {"withinDays": 1, "percent": 50}]);
        let show = site.show(json!({"refundFees": fees, "dates": [date(10)]})).await;
        let [buyer] = site.buyers(&show, 4 * PRICE).await;
        let tickets = site.buy(&buyer, show.dates[0], &[1, 2, 3, 4]).await.tickets;
        site.edit_concert(&site.boss, show.id, form(json!({"refundFees": [{"withinDays": 99, "percent": 100}]}))).await.unwrap();
        site.skip(3 * DAY);
        assert_eq!(site.refund(&buyer, tickets[0].ticket_id, None).await.unwrap().amount, Won(7_000));
        site.skip(1);
        refused!(site.refund(&buyer, tickets[1].ticket_id, Some(Won(7_000))).await, InvalidRequest, "amount");
        assert_eq!(site.refund(&buyer, tickets[1].ticket_id, Some(Won(6_300))).await.unwrap().amount, Won(6_300));
        site.skip(6 * DAY);
        assert_eq!(site.refund(&buyer, tickets[2].ticket_id, None).await.unwrap().amount, Won(3_500));
        site.skip(DAY);
        refused!(site.refund(&buyer, tickets[3].ticket_id, None).await, RefundClosed);
        assert_eq!(site.refund(&site.boss, tickets[3].ticket_id, None).await.unwrap().amount, Won(7_000));
    }

    async fn a_moved_date_is_refunded_in_full(site) {
        let show = site.show(json!({"refundFees": [{"withinDays": 99, "percent": 30}]})).await;
        let [buyer] = site.buyers(&show, PRICE).await;
        let ticket = site.buy(&buyer, show.dates[0], &[1]).await.tickets[0].ticket_id;
        site.edit_date(&site.boss, show.dates[0], form(json!({"startsAt": at(41 * DAY)}))).await.unwrap();
        assert_eq!(site.refund(&buyer, ticket, None).await.unwrap().amount, Won(PRICE));
    }

    async fn entries_outlast_a_delay_and_not_a_postponement(site) {
        let show = site.show(json!({"dates": [date(1)]})).await;
        let ([buyer], date) = (site.buyers(&show, 2 * PRICE).await, show.dates[0]);
        let tickets = site.buy(&buyer, date, &[1, 2]).await.tickets;
        for ticket in &tickets {
            site.check_in(&site.boss, scan(date, &ticket.code)).await.unwrap();
        }
        site.skip(60);
        for start in [DAY + DAY / 2, DAY - 3_600] {
            site.edit_date(&site.boss, date, form(json!({"startsAt": at(start)}))).await.unwrap();
            refused!(site.check_in(&site.boss, scan(date, &tickets[0].code)).await, AlreadyCheckedIn);
        }
        assert_eq!(site.turnout(&site.boss, date).await.unwrap(), (2, 2));

        site.edit_date(&site.boss, date, form(json!({"startsAt": at(8 * DAY)}))).await.unwrap();
        assert_eq!(site.turnout(&site.boss, date).await.unwrap(), (0, 2));
        assert_eq!(site.holder_at_door(&site.boss, &tickets[0].code).await.unwrap().ticket.checked_in_at, None);
        assert_eq!(site.refund(&buyer, tickets[1].ticket_id, None).await.unwrap().amount, Won(PRICE));
        site.check_in(&site.boss, scan(date, &tickets[0].code)).await.unwrap();
        refused!(site.check_in(&site.boss, scan(date, &tickets[0].code)).await, AlreadyCheckedIn);
    }

    async fn a_cancelled_date_refunds_everyone_in_steps_across_a_restart(site) {
        let show = site.show(json!({"dates": [hall(30, 40), date(41)], "seatsPerBuyer": 600})).await;
        let ([first, second, holder, elsewhere], date) = (site.buyers(&show, 600 * PRICE).await, show.dates[0]);
        site.buy(&first, date, &(1..=600).collect::<Vec<_>>()).await;
        site.buy(&second, date, &(601..=1_100).collect::<Vec<_>>()).await;
        site.buy(&elsewhere, show.dates[1], &[1]).await;
        let hold = site.take(&holder, date, &[1_200]).await.unwrap().reservation_id;
        site.cancel_date(&site.boss, date).await.unwrap();
        refused!(site.pay(&holder, hold).await, SaleClosed);
        site.restart().await;
        site.pass(1).await;
        assert_eq!([site.won(&first).await, site.won(&second).await, site.won(&elsewhere).await], [600, 600, 599].map(|n| n * PRICE));
    }

    async fn two_doors_admit_a_ticket_once_and_tell_refusals_apart(site) {
        let show = site.show(json!({"dates": [date(5), date(6)]})).await;
        let ([buyer], date) = (site.buyers(&show, 3 * PRICE).await, show.dates[0]);
        let tickets = site.buy(&buyer, date, &[1, 12, 13]).await.tickets;
        let scans = join_all((0..2).map(|_| site.check_in(&site.boss, scan(date, &tickets[0].code)))).await;
        let second = scans[1].as_ref().unwrap_err();
        assert_eq!((scans[0].is_ok(), second.code, second.checked_in_at), (true, Code::AlreadyCheckedIn, Some(START)));
        refused!(site.refund(&buyer, tickets[0].ticket_id, None).await, RefundClosed);
        site.skip(60);
        assert_eq!(site.check_in(&site.boss, scan(date, &tickets[0].code)).await.unwrap_err().checked_in_at, Some(START));

        site.refund(&buyer, tickets[2].ticket_id, None).await.unwrap();
        refused!(site.check_in(&site.boss, scan(date, &tickets[2].code)).await, TicketRefunded);
        let forged = format!("{}-0000-0000-0000-0000", tickets[1].ticket_id);
        for rubbish in ["", "8801234567890", "한글한글한글한글한글한글", &forged] {
            refused!(site.check_in(&site.boss, scan(date, rubbish)).await, ResourceNotFound);
        }
        refused!(site.check_in(&site.boss, scan(show.dates[1], &tickets[1].code)).await, WrongDate);
        let typed = tickets[1].code.to_lowercase().replace('-', " ").replace('0', "o");
        let place = site.check_in(&site.boss, scan(date, &typed)).await.unwrap().place.unwrap();
        assert_eq!((place.row, place.seat), (2, 2));
        site.undo_check_in(&site.boss, tickets[0].ticket_id).await.unwrap();
        site.check_in(&site.boss, scan(date, &tickets[0].code)).await.unwrap();
    }
}
