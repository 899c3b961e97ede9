//! The jobs that wait or fail, and the money that only an organiser can pay back.

use usher_domain::Lang;
use usher_domain::funding::CardState;
use usher_domain::job::JobKind;
use usher_engine::{Backlog, FailingJob, Owed, Troubles};

use crate::console::people;
use crate::console::widgets::{all, hint, link, naming_options, over, row, table, text, titled};
use crate::page::Visit;
use crate::text::grouped;
use crate::ui::action::{act, confirm};
use crate::ui::{self, Html, Tone, time};

pub fn failing(visit: &Visit, Troubles { backlogs, failing, .. }: &Troubles) -> Html {
    let lang = visit.lang;
    let given_up_letters = backlogs.iter().any(|backlog| backlog.kind == JobKind::Letter && backlog.given_up > 0);
    let can_retry = given_up_letters || backlogs.iter().any(|backlog| backlog.failing > 0);
    let retry = can_retry.then(|| act("retry", &[], lang.pick("모두 지금 다시 시도", "Try all again now"), "primary"));
    let dismiss = given_up_letters
        .then(|| act("dismiss-letters", &[], lang.pick("포기한 메일 지우기", "Clear the given-up letters"), ""));
    let count: i64 = backlogs.iter().map(|backlog| backlog.failing + backlog.given_up).sum();
    let (shown, in_all) = (failing.len(), grouped(count));
    let more = (count > shown as i64).then(|| {
        hint(&lang.pick(format!("{in_all}건 중 {shown}건입니다."), format!("These are {shown} of {in_all}.")))
    });
    let headings = lang.pick(["내용", "원인", "다음 시도"], ["What", "Cause", "Next attempt"]);
    let rows = failing.iter().map(|job| cells(visit, job));
    let none = lang.pick("실패한 메일이나 결제가 없습니다.", "No letter or payment is failing.");
    let buttons = can_retry.then(|| row(retry.into_iter().chain(dismiss)));
    titled(lang.pick("확인 필요", "Needs attention"), [all(buttons), table(headings, rows, none), all(more)])
}

fn cells(visit: &Visit, job: &FailingJob) -> [Html; 3] {
    let lang = visit.lang;
    let what = match (job.amount, job.user_id) {
        (Some(amount), Some(buyer)) => {
            link(&people::path(buyer), &format!("{} · {}", matter(job, lang), ui::won(amount, lang)))
        }
        _ => text(job.address.as_deref().unwrap_or(lang.pick("더는 보낼 필요 없음", "No longer needed"))),
    };
    let attempts = lang.pick(format!("{}회 시도", job.attempts), format!("Attempts: {}", job.attempts));
    let button = |action, label| act(action, &[("job", &job.job_id.to_string())], label, "compact");
    let next = match job.next_attempt_at {
        Some(at) => {
            let stop = (job.kind == JobKind::CardReturn).then(|| {
                let advice = lang.pick(
                    "결제사가 끝내 응답하지 않을 때만 쓰세요. 먼저 결제사 화면에서 환불되지 않았는지 확인해 주세요. 이 금액은 구매자의 잔액에 들어갑니다.",
                    "Only if the gateway will never take it. First check in its own console that it was not sent. The money goes into the buyer's balance.",
                );
                confirm(lang.pick("그만 시도", "Stop trying"), advice, button("stop", lang.pick("잔액에 넣기", "Put it in the balance")))
            });
            all([over(text(time::stamp(at, visit.engine.zone())), &attempts), all(stop)])
        }
        None if job.kind.is_about_money() => {
            let advice = match job.kind {
                JobKind::CardReturn => lang.pick(
                    "이 금액은 구매자의 잔액에 넣었고, 그사이 썼을 수도 있습니다. 회원 화면에서 먼저 출금을 기록하고, 기록된 금액만 직접 돌려주세요.",
                    "It went into the buyer's balance, and may have been used since. First record a withdrawal on their page, then pay back only what that took.",
                ),
                _ => lang.pick(
                    "결제사가 다른 금액을 승인해 아무것도 반영하지 않았습니다. 결제사 화면에서 이 결제를 취소해 주세요.",
                    "The gateway took another amount, so nothing was credited. Cancel this payment in the gateway's own console.",
                ),
            };
            confirm(
                lang.pick("직접 처리", "Settle by hand"),
                advice,
                button("dismiss", lang.pick("처리 완료", "It is settled")),
            )
        }
        None => ui::badge(Tone::Bad, lang.pick("포기함", "Given up")),
    };
    [over(what, &job.subject), text(&job.error), next]
}

fn matter(job: &FailingJob, lang: Lang) -> &'static str {
    match job.payment_state {
        None if job.next_attempt_at.is_none() => lang.pick("카드 환불 거절됨", "Return refused"),
        None => lang.pick("카드 환불", "Return to a card"),
        Some(CardState::Disputed) => lang.pick("금액 불일치", "Wrong amount"),
        Some(CardState::Confirming) => lang.pick("승인 여부 확인 중", "Checking whether it was charged"),
        Some(_) => lang.pick("청구되지 않음", "Not charged"),
    }
}

pub fn owed(owed: &[Owed], lang: Lang) -> Option<Html> {
    let advice = lang.pick(
        "탈퇴한 회원의 티켓을 환불했고, 이 금액은 카드로 돌려보낼 수 없습니다. 먼저 출금을 기록한 뒤 직접 돌려주세요.",
        "These were refunded after the account was erased, and no card can take them. Record a withdrawal for each, then pay it back by hand.",
    );
    let rows = owed.iter().map(|owed| [people::link_to(owed.user_id, None, lang), text(ui::won(owed.amount, lang))]);
    let owed_table = || table(lang.pick(["회원", "금액"], ["Buyer", "Amount"]), rows, "");
    (!owed.is_empty()).then(|| titled(lang.pick("돌려줄 돈", "Owed"), [hint(advice), owed_table()]))
}

pub fn backlogs(visit: &Visit, backlogs: &[Backlog]) -> Html {
    let (lang, site) = (visit.lang, visit.engine.site());
    let rows = backlogs.iter().map(|backlog| {
        let name = match backlog.kind {
            JobKind::Letter => lang.pick("메일", "Letters"),
            JobKind::CardPayment => lang.pick("카드 결제", "Card payments"),
            JobKind::CardReturn => lang.pick("카드 환불", "Returns to cards"),
        };
        let since = backlog.waiting_since.map_or("–".to_owned(), |at| time::stamp(at, visit.engine.zone()));
        [text(name), text(grouped(backlog.waiting)), text(since)]
    });
    let no_mail = lang.pick(
        "메일 서버가 없어 메일을 보내지 않습니다. --smtp-url과 --mail-from으로 설정합니다.",
        "No mail is sent, as no mail server is set. --smtp-url and --mail-from set one.",
    );
    let no_cards = lang.pick(
        "카드 결제를 받지 않습니다. --gateway toss로 설정합니다.",
        "Cards are not taken. --gateway toss turns them on.",
    );
    let parts = [
        table(lang.pick(["종류", "대기", "가장 오래된 것"], ["Kind", "Waiting", "Since"]), rows, ""),
        all((!site.sends_mail).then(|| naming_options("hint", no_mail))),
        all(site.gateway.is_none().then(|| naming_options("hint", no_cards))),
    ];
    titled(lang.pick("처리 중", "Under way"), parts)
}
