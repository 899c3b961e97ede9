//! The one page for what Usher has asked of the mail server and the card gateway, and what is failing.

mod jobs;
mod returns;

use leptos::prelude::*;
use usher_domain::{Code, Refusal};
use usher_engine::Dismissal;

pub use self::returns::{refunds, returns_section};
use super::frame::frame;
use super::widgets::{all, heading, link, paging};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::done;
use crate::ui::{self, Form, Html, ToHtml};

const PATH: &str = "/admin/services";

pub async fn show(visit: Visit) -> Reply {
    let (lang, engine) = (visit.lang, &visit.engine);
    let troubles = engine.troubles(&visit.caller).await?;
    let returns = engine.all_card_returns(&visit.caller, paging(&visit)).await?;
    let title = lang.pick("메일과 카드 결제", "Mail and cards");
    let content = [
        heading(title, None),
        jobs::failing(&visit, &troubles),
        all(jobs::owed(&troubles.owed, lang)),
        all(returns::cancellations(&visit).await?),
        jobs::backlogs(&visit, &troubles.backlogs),
        all((!returns.is_empty).then(|| returns_section(&visit, &returns.contents, ui::pager(&visit, &returns)))),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

/// For the console's first page, as nobody visits this one unprompted.
pub async fn alarm(visit: &Visit) -> Result<Option<Html>, Refusal> {
    let (lang, count) = (visit.lang, visit.engine.trouble_count(&visit.caller).await?);
    Ok((count > 0).then(|| {
        let count = grouped(count);
        let warning = lang.pick(
            format!("확인이 필요한 메일이나 결제가 {count}건 있습니다. "),
            format!("Letters and payments that need attention: {count}. "),
        );
        view! { <p class="notice warn">{warning} {link(PATH, lang.pick("확인하기", "Have a look"))}</p> }.html()
    }))
}

pub async fn change(visit: Visit, form: Form) -> Reply {
    let (engine, caller) = (&visit.engine, &visit.caller);
    caller.organiser()?;
    let which = match form.text("do") {
        "dismiss" => Dismissal::Job(form.text("job").parse().or(Err(Code::InvalidRequest))?),
        "stop" => Dismissal::FailingReturn(form.text("job").parse().or(Err(Code::InvalidRequest))?),
        "dismiss-letters" => Dismissal::Letters,
        _ => return engine.retry_jobs(caller).await.map(|()| done(PATH, "retried"))?,
    };
    engine.dismiss_jobs(caller, which).await?;
    done(PATH, "dismissed")
}
