//! Every change to a balance, newest first.

use axum::extract::Query;
use leptos::prelude::*;
use usher_domain::wallet::{LedgerRow, Source};
use usher_domain::{Lang, PageQuery, Won};

use crate::page::{Reply, Visit};
use crate::ui::{self, Html, ToHtml, time};

const ROWS_A_PAGE: i64 = 50;

pub async fn show(visit: Visit, Query(query): Query<PageQuery>) -> Reply {
    let query = PageQuery { size: Some(ROWS_A_PAGE), ..query };
    let page = visit.engine.ledger(&visit.caller, visit.caller.account()?, query).await?;
    let title = visit.lang.pick("이용 내역", "Ledger");
    visit.page(title).narrow().render(view! {
        {ui::back("/account", visit.lang.pick("내 티켓", "My tickets"))}
        <h1>{title}</h1>
        {ledger_table(&visit, &page.contents)}
        {ui::pager(&visit, &page)}
    })
}

pub fn entry_name(entry: &LedgerRow, lang: Lang) -> &'static str {
    match entry.source {
        Source::Points => lang.pick("충전", "Top-up"),
        Source::Voucher => lang.pick("상품권", "Voucher"),
        Source::Credit => lang.pick("지급", "Credit"),
        Source::CardTopUp | Source::CardCheckout => lang.pick("카드 결제", "From the card"),
        Source::Purchase => lang.pick("결제", "Payment"),
        Source::Refund => lang.pick("환불", "Refund"),
        Source::CardReturn => lang.pick("카드로 돌려보냄", "Back to the card"),
        Source::FailedReturn => lang.pick("카드 환불 실패", "Return to the card failed"),
        Source::PaidByHand => lang.pick("출금", "Withdrawal"),
        Source::Forfeit => lang.pick("탈퇴하며 포기", "Given up on leaving"),
    }
}

pub fn ledger_table(visit: &Visit, entries: &[LedgerRow]) -> Html {
    let lang = visit.lang;
    if entries.is_empty() {
        return ui::empty(lang.pick("아직 내역이 없습니다.", "No money has moved yet."));
    }
    let rows = entries.iter().map(|entry| {
        let kind = entry_name(entry, lang);
        let sign = if entry.amount > Won::ZERO { "+" } else { "" };
        view! {
            <tr>
                <td>
                    <strong>{kind}</strong>
                    {entry.note.as_deref().map(|note| view! { <p class="note">{note}</p> })}
                    <p class="muted">{time::short(entry.at, visit.engine.zone())}</p>
                </td>
                <td class="number">
                    <strong>{[sign, &ui::won(entry.amount, lang)].concat()}</strong>
                    <p class="muted">{ui::won(entry.balance_after, lang)}</p>
                </td>
            </tr>
        }
    });
    view! {
        <div class="table" tabindex="0">
            <table>
                <thead>
                    <tr>
                        <th>{lang.pick("내용", "What")}</th>
                        <th class="number">{lang.pick("금액 / 잔액", "Amount / balance")}</th>
                    </tr>
                </thead>
                <tbody>{rows.collect::<Vec<_>>()}</tbody>
            </table>
        </div>
    }
    .html()
}
