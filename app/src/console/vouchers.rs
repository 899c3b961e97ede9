//! Issuing and revoking vouchers.

use leptos::prelude::*;
use usher_domain::funding::{BatchRow, IssuedVouchers, VoucherForm};
use usher_domain::input::Checks;
use usher_domain::{Code, Lang, Won};

use super::draft::{is_repeat, number, with_misread};
use super::frame::{REPEATED, frame};
use super::widgets::{all, card, fields, heading, over, paging, post, row, table, text};
use crate::page::{Reply, Visit};
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};

pub async fn show(visit: Visit) -> Reply {
    page(&visit, &Form::new(visit.lang), None).await
}

pub async fn change(visit: Visit, form: Form) -> Reply {
    visit.caller.organiser()?;
    if form.text("do") == "revoke" {
        visit.engine.revoke_vouchers(&visit.caller, form.text("id").parse().or(Err(Code::InvalidRequest))?).await?;
        return done("/admin/vouchers", "vouchers-revoked");
    }
    if is_repeat(&visit, &form).await? {
        return done("/admin/vouchers", REPEATED);
    }
    let mut checks = Checks::default();
    let (amount, count) = (Won(number(&form, "amount", &mut checks)), number(&form, "count", &mut checks));
    match visit
        .engine
        .issue_vouchers(&visit.caller, VoucherForm { label: form.text("label").into(), amount, count })
        .await
    {
        Ok(batch) => page(&visit, &Form::new(visit.lang).with("do", "issue"), Some(codes(&batch, visit.lang))).await,
        Err(refusal) => page(&visit, &form.refused(with_misread(refusal, checks))?, None).await,
    }
}

/// The file is inside its link, because the server no longer knows the codes.
fn codes(batch: &IssuedVouchers, lang: Lang) -> Html {
    let file = format!("data:text/csv,{}", batch.codes.join("%0D%0A"));
    let form = Form::new(lang).with("codes", batch.codes.join("\n"));
    view! {
        <div class="notice good stack">
            <p role="status">{lang.pick("지금 저장해 두세요. 다시 볼 수 없습니다.", "Save the codes now. They are not shown again.")}</p>
            {form.field("codes", lang.pick("상품권 번호", "Codes")).textarea(6)}
            <a class="button primary" href=file download=format!("vouchers-{}.csv", batch.batch_id)>
                {lang.pick("CSV 내려받기", "Download as CSV")}
            </a>
        </div>
    }
    .html()
}

fn line(visit: &Visit, batch: &BatchRow) -> [Html; 4] {
    let lang = visit.lang;
    let action = match batch.revoked {
        true => ui::badge(Tone::Plain, lang.pick("사용 중지됨", "Revoked")),
        false => confirm(
            lang.pick("사용 중지", "Revoke"),
            lang.pick(
                "아직 쓰지 않은 번호를 모두 쓸 수 없게 됩니다.",
                "Every code that is still unused stops working.",
            ),
            act("revoke", &[("id", &batch.key.to_string())], lang.pick("모두 중지", "Revoke the codes"), "danger"),
        ),
    };
    let name = over(text(&batch.label), &time::stamp(batch.created_at, visit.engine.zone()));
    let used = format!("{} / {}", crate::text::grouped(batch.redeemed), crate::text::grouped(batch.issued));
    [name, text(ui::won(batch.amount, lang)), text(used), action]
}

async fn page(visit: &Visit, form: &Form, issued: Option<Html>) -> Reply {
    let (lang, batches) = (visit.lang, visit.engine.voucher_batches(&visit.caller, paging(visit)).await?);
    let title = lang.pick("상품권", "Vouchers");
    let issue = post([
        form.key(),
        fields([
            form.field("label", lang.pick("이름", "Label"))
                .hint(lang.pick("구매자의 이용 내역에 보입니다.", "Buyers see it in their ledger."))
                .required()
                .text(),
            form.field("amount", lang.pick("한 장의 금액 (원)", "Value of each (won)")).required().number(),
            form.field("count", lang.pick("수량 (5,000장까지)", "How many (up to 5,000)")).required().number(),
        ]),
        row([submit("issue", lang.pick("상품권 발급", "Issue vouchers"), "primary")]),
    ]);
    let headings = lang.pick(["이름", "금액", "사용 / 발급", ""], ["Label", "Value", "Used / issued", ""]);
    let rows = batches.contents.iter().map(|batch| line(visit, batch));
    let content = [
        heading(title, None),
        all(issued),
        card(lang.pick("새 상품권", "New vouchers"), [issue]),
        table(headings, rows, lang.pick("발급한 상품권이 없습니다.", "No vouchers have been issued.")),
        all(ui::pager(visit, &batches)),
    ];
    frame(visit, title, form, all(content))
}
