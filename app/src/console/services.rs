//! How mail and card payments are going, and what is stuck.

use leptos::prelude::*;
use usher_domain::funding::{CardState, ReturnState};
use usher_domain::{Refusal, TopUp};
use usher_engine::{CardTrouble, Outbox};

use super::frame::frame;
use super::widgets::{all, heading, link, naming_options, over, table, text, titled};
use crate::page::{Reply, Visit};
use crate::ui::action::{act, done};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};

const ALARM_DAYS: i64 = 7;

pub async fn show(visit: Visit) -> Reply {
    let (lang, engine) = (visit.lang, &visit.engine);
    let (outbox, troubles) = tokio::try_join!(engine.outbox(&visit.caller), engine.card_troubles(&visit.caller))?;
    let title = lang.pick("메일과 카드 결제", "Mail and cards");
    let content = [
        heading(title, None),
        titled(lang.pick("메일", "Mail"), [mail(&visit, &outbox)]),
        titled(lang.pick("카드 결제", "Card payments"), [cards(&visit, &troubles)]),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

/// For the console's first page, as nobody visits this one unprompted.
pub async fn alarm(visit: &Visit) -> Result<Option<Html>, Refusal> {
    let (lang, engine) = (visit.lang, &visit.engine);
    let (outbox, troubles) = tokio::try_join!(engine.outbox(&visit.caller), engine.card_troubles(&visit.caller))?;
    let is_stuck = outbox.stuck.iter().any(|letter| letter.next_attempt.is_some());
    // Usher does not learn when a wrong amount is cancelled at Toss, so that alarm has to lapse.
    let is_open = |trouble: &CardTrouble| {
        matches!(trouble.payment, CardState::Confirming | CardState::Disputed)
            && engine.now() < trouble.at.plus_days(ALARM_DAYS)
    };
    Ok((is_stuck || troubles.iter().any(is_open)).then(|| {
        let warning = lang.pick("메일이나 카드 결제에 문제가 있습니다. ", "Mail or a card payment is in trouble. ");
        view! { <p class="notice warn">{warning} {link("/admin/services", lang.pick("확인하기", "Have a look"))}</p> }
            .html()
    }))
}

pub async fn retry(visit: Visit) -> Reply {
    visit.engine.retry_mail(&visit.caller).await?;
    done("/admin/services", "mail-retried")
}

fn mail(visit: &Visit, Outbox { waiting, failing, oldest, stuck }: &Outbox) -> Html {
    let (lang, zone) = (visit.lang, visit.engine.zone());
    if !visit.engine.site().sends_mail {
        return naming_options(
            "empty",
            lang.pick(
                "메일 서버가 없어 메일을 보내지 않습니다. --smtp-url과 --mail-from으로 설정합니다.",
                "No mail is sent, as no mail server is set. --smtp-url and --mail-from set one.",
            ),
        );
    }
    let mut facts = vec![
        (lang.pick("보낼 메일", "Waiting"), crate::text::grouped(*waiting)),
        (lang.pick("보내지 못한 메일", "Failing"), crate::text::grouped(*failing)),
    ];
    facts.extend(oldest.map(|at| (lang.pick("가장 오래 기다린 메일", "Waiting since"), time::stamp(at, zone))));
    let rows = stuck.iter().map(|letter| {
        let given_up = || ui::badge(Tone::Bad, lang.pick("포기함", "Given up"));
        [
            over(
                text(letter.address.as_deref().unwrap_or(lang.pick("더는 보낼 필요 없음", "No longer needed"))),
                &letter.subject,
            ),
            text(&letter.error),
            text(letter.attempts),
            letter.next_attempt.map_or_else(given_up, |at| text(time::stamp(at, zone))),
        ]
    });
    let headings = lang.pick(["받는 사람", "원인", "시도", "다음 시도"], ["To", "Cause", "Attempts", "Next attempt"]);
    let retry =
        (*failing > 0).then(|| act("retry", &[], lang.pick("모두 지금 다시 보내기", "Try all again now"), "primary"));
    all([
        ui::facts(facts),
        table(headings, rows, lang.pick("보내지 못한 메일이 없습니다.", "No letter is failing.")),
        all(retry),
    ])
}

fn cards(visit: &Visit, troubles: &[CardTrouble]) -> Html {
    let lang = visit.lang;
    let rows = troubles.iter().map(|trouble| {
        let (korean, english) = match (trouble.back, trouble.payment) {
            (Some(ReturnState::Refused), _) => ("취소 거절됨: 잔액으로 되돌림", "Return refused: back in the wallet"),
            (Some(_), _) => ("취소 재시도 중", "Return is being tried again"),
            (None, CardState::Disputed) => ("금액 불일치: 토스에서 취소해 주세요", "Wrong amount: cancel it at Toss"),
            (None, CardState::Confirming) => ("승인 여부 확인 중", "Checking whether it was charged"),
            (None, _) => ("청구되지 않음", "Not charged"),
        };
        [
            over(text(lang.pick(korean, english)), trouble.cause.as_deref().unwrap_or_default()),
            text(ui::won(trouble.amount, lang)),
            over(text(&trouble.reference), &time::stamp(trouble.at, visit.engine.zone())),
            link(&format!("/admin/people/{}", trouble.account), lang.pick("회원 보기", "Show")),
        ]
    });
    let none = match visit.engine.site().top_up {
        TopUp::Toss => lang.pick("확인이 필요한 결제가 없습니다.", "No payment needs attention."),
        _ => lang.pick(
            "카드 결제를 받지 않습니다. --top-up toss로 설정합니다.",
            "Cards are not taken. --top-up toss turns them on.",
        ),
    };
    table(lang.pick(["상태", "금액", "주문번호", "회원"], ["State", "Amount", "Order at Toss", "Buyer"]), rows, none)
}
