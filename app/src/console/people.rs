//! Finding a person, and what an organiser can do for their account.

use axum::extract::Path;
use usher_domain::account::Profile;
use usher_domain::wallet::{CreditForm, LedgerRow};
use usher_domain::{AccountId, Code, Fault, Lang, PageQuery, Refusal, Role, Text, Won};
use usher_engine::KeyRow;

use super::draft::{is_repeat, once, sent_by};
use super::frame::{REPEATED, frame};
use super::widgets::{
    all, card, fields, heading, hint, link, no_default_button, over, paging, post, row, search, secret, table, text,
    titled,
};
use super::{orders, services, staff};
use crate::page::{Reply, Visit};
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, Tone, time};

const ORDERS_SHOWN: i64 = 100;

pub fn link_to(id: AccountId, name: Option<&Text>, lang: Lang) -> Html {
    link(&path(id), name_or_erased(name, lang))
}

pub async fn list(visit: Visit) -> Reply {
    let lang = visit.lang;
    let people = visit.engine.search_people(&visit.caller, &visit.asked("q")).await?;
    let rows = people.iter().map(|person| {
        [link_to(person.user_id, person.living_name(), lang), text(handle(person)), text(ui::won(person.balance, lang))]
    });
    let title = lang.pick("회원", "People");
    let headings = lang.pick(["이름", "이메일 또는 ID", "잔액"], ["Name", "E-mail or ID", "Balance"]);
    let content = [
        heading(title, None),
        search(&visit, lang.pick("이름 또는 이메일", "Name or e-mail")),
        table(headings, rows, lang.pick("찾는 회원이 없습니다.", "Nobody found.")),
        hint(lang.pick("최근 가입한 순서로 50명까지 보여 줍니다.", "Up to 50 are shown, the newest first.")),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

pub async fn show(visit: Visit, Path(id): Path<AccountId>) -> Reply {
    page(&visit, id, &Form::new(visit.lang), None).await
}

pub async fn change(visit: Visit, Path(id): Path<AccountId>, form: Form) -> Reply {
    let (engine, caller) = (&visit.engine, &visit.caller);
    caller.organiser()?;
    let outcome = match form.text("do") {
        "erase" => engine.erase(caller, id, Won::ZERO).await.map(|()| "erased"),
        "role" => staff::set_role(&visit, id, &form).await,
        "reset" if is_repeat(&visit, &form).await? => Ok(REPEATED),
        "reset" => {
            let email = engine.profile(caller, id).await?.email.ok_or(Code::InvalidRequest)?;
            let link = engine.reset_link(caller, email.to_string()).await?;
            let explanation = visit.lang.pick(
                "본인에게만 전달해 주세요. 하루 동안 한 번 쓸 수 있습니다.",
                "Pass this on to them alone. It works once, for a day.",
            );
            return page(&visit, id, &form, Some(secret(explanation, &link))).await;
        }
        _ => move_money(&visit, id, &form).await,
    };
    match outcome {
        Ok(what) => done(&path(id), what),
        Err(refusal) => page(&visit, id, &form.refused(refusal)?, None).await,
    }
}

async fn move_money(visit: &Visit, id: AccountId, form: &Form) -> Result<&'static str, Refusal> {
    let money = CreditForm { amount: Won(form.number("amount")?), reason: form.text("reason").to_owned() };
    let caller = once(visit, form)?;
    match form.text("do") {
        "credit" => visit.engine.credit(&caller, id, money).await.map(|_| "credited"),
        "withdraw" => visit.engine.withdraw(&caller, id, money).await.map(|_| "withdrawn").map_err(|refusal| {
            let too_much = Fault::new("잔액보다 많습니다.", "This is more than the balance.");
            if refusal.code == Code::InsufficientBalance { refusal.because("amount", too_much) } else { refusal }
        }),
        _ => Err(Code::InvalidRequest.into()),
    }
}

async fn page(visit: &Visit, id: AccountId, form: &Form, link: Option<Html>) -> Reply {
    let (engine, caller, lang) = (&visit.engine, &visit.caller, visit.lang);
    caller.organiser()?;
    let person = engine.profile(caller, id).await?;
    let bought = engine.orders(caller, id, true, PageQuery::of(ORDERS_SHOWN)).await?;
    let keys = engine.api_keys(caller).await?;
    let ledger = engine.ledger(caller, id, paging(visit)).await?;
    let returns = engine.card_returns(caller, id, PageQuery::of(ORDERS_SHOWN)).await?.contents;

    let rows = bought.contents.iter().map(|order| orders::cells(order, lang)).collect::<Result<Vec<_>, _>>()?;
    let headings = lang.pick(["주문", "공연", "금액", "상태"], ["Order", "Concert", "Amount", "State"]);
    let bought = table(headings, rows, lang.pick("주문이 없습니다.", "No orders."));
    let headings = lang.pick(["내용", "금액", "잔액", "시각"], ["Entry", "Amount", "Balance", "When"]);
    let lines = ledger.contents.iter().map(|line| ledger_cells(visit, line));
    let lines = table(headings, lines, lang.pick("거래가 없습니다.", "No money has moved."));

    let title = name_or_erased(person.living_name(), lang);
    let role = (person.role != Role::Member).then(|| ui::badge(Tone::Info, staff::role_name(person.role, lang)));
    let content = [
        over(heading(title, role), handle(&person)),
        all(link),
        all((person.erased_at.is_none() || person.balance > Won::ZERO).then(|| wallet(&person, form, lang))),
        titled(lang.pick("주문", "Orders"), [bought]),
        all((!returns.is_empty()).then(|| services::returns_section(visit, &returns, None))),
        titled(lang.pick("거래 내역", "Ledger"), [lines, all(ui::pager(visit, &ledger))]),
        all(person.erased_at.is_none().then(|| account(visit, &person, &keys))),
    ];
    frame(visit, title, form, all(content))
}

fn wallet(person: &Profile, form: &Form, lang: Lang) -> Html {
    let typed = sent_by(form, &["credit", "withdraw"]).unwrap_or(Form::new(lang));
    let reason = typed.field("reason", lang.pick("사유", "Reason"));
    let money = post([
        no_default_button(),
        typed.key(),
        fields([
            typed.field("amount", lang.pick("금액(원)", "Amount (won)")).required().number(),
            reason
                .hint(lang.pick(
                    "본인의 이용 내역에 보입니다. 출금에는 꼭 필요합니다.",
                    "It shows in their ledger. A withdrawal needs one.",
                ))
                .text(),
        ]),
        row([
            submit("credit", lang.pick("지급", "Add credit"), "primary"),
            submit("withdraw", lang.pick("출금 기록", "Record a withdrawal"), ""),
        ]),
        hint(lang.pick(
            "출금은 직접 돌려준 돈을 기록할 뿐, 송금하지는 않습니다.",
            "A withdrawal records money that you paid back by hand. It sends none.",
        )),
    ]);
    card(&format!("{} {}", lang.pick("잔액", "Balance"), ui::won(person.balance, lang)), [money])
}

fn account(visit: &Visit, person: &Profile, keys: &[KeyRow]) -> Html {
    let lang = visit.lang;
    let reset = lang.pick("비밀번호 재설정 링크 발급", "Issue a password reset link");
    let erase = confirm(
        lang.pick("개인정보 삭제", "Erase"),
        lang.pick(
            "이름, 이메일, 로그인 정보를 영구히 지웁니다. 거래 내역과 티켓은 이름 없이 남습니다.",
            "The name, address and sign-in are deleted for good. The ledger and the tickets stay, without a name.",
        ),
        act("erase", &[], lang.pick("영구 삭제", "Erase for good"), "danger"),
    );
    let reset = person.email.as_ref().map(|_| act("reset", &[("key", &ui::retry_key())], reset, "compact"));
    let role = over(
        staff::role_control(visit, person, keys),
        lang.pick(
            "누구나 남의 이메일로 가입할 수 있습니다. 본인의 계정이 확실할 때만 권한을 주세요.",
            "Anyone can sign up under another's address. Give a role only if you know whose account this is.",
        ),
    );
    card(lang.pick("계정", "Account"), [role, all(reset), erase])
}

fn ledger_cells(visit: &Visit, line: &LedgerRow) -> [Html; 4] {
    let lang = visit.lang;
    [
        over(text(crate::wallet::entry_name(line, lang)), line.note.as_deref().unwrap_or_default()),
        text(ui::won(line.amount, lang)),
        text(ui::won(line.balance_after, lang)),
        text(time::stamp(line.at, visit.engine.zone())),
    ]
}

pub fn path(id: AccountId) -> String {
    format!("/admin/people/{id}")
}

fn handle(person: &Profile) -> &str {
    person.email.as_deref().or(person.external_id.as_deref()).unwrap_or_default()
}

fn name_or_erased(name: Option<&Text>, lang: Lang) -> &str {
    name.map_or(lang.pick("삭제된 계정", "Erased account"), |name| name)
}
