//! The door: a scanned code, a typed code or a search for a guest, answered with yes or no.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::concert::Event;
use usher_domain::ticket::{Admission, CheckInForm, Ticket};
use usher_domain::{Code, DateId, Fault, Lang, Refusal, TicketId};
use usher_engine::Attendee;
use usher_engine::zone::Zone;

use super::draft::once;
use super::frame::frame;
use super::keyboard::keys_of;
use super::widgets::{all, heading, hint};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ticket::seat_name;
use crate::ui::action::{act, confirm, submit};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};
use usher_engine::FOUND_AT_THE_DOOR;

pub async fn choose(visit: Visit) -> Reply {
    let lang = visit.lang;
    let mut dates = Vec::new();
    for (id, event) in visit.engine.door_dates(&visit.caller)? {
        let zone = time::zone(&event.zone_id)?;
        let date = view! {
            <a class="card stack tight" href=format!("/admin/door/{id}")>
                <h2>{&*event.name}</h2>
                <p class="row">{when(&visit, &event, &zone)}</p>
                <p class="muted">{&*event.venue}</p>
            </a>
        };
        dates.push(date.html());
    }
    let list = match dates.is_empty() {
        true => ui::empty(lang.pick("입장을 받을 회차가 없습니다.", "There is no date to let people in to.")),
        false => view! { <div class="grid">{dates}</div> }.html(),
    };
    let title = lang.pick("입장할 회차 선택", "Which date is this door for?");
    frame(&visit, title, &Form::new(lang), all([heading(title, None), list]))
}

pub async fn show(visit: Visit, Path(date): Path<DateId>) -> Reply {
    Door::open(&visit, date)?.page(all(None))
}

/// A no is as much an answer as a yes, so both have status 200.
pub async fn answer(visit: Visit, Path(date): Path<DateId>, form: Form) -> Reply {
    let typed = form.text("code").to_owned();
    // After a search for a Korean name the keyboard is still in Hangul mode, and a wedge scanner types through it.
    let keys = keys_of(&typed);
    let form = if Ticket::id_in(&keys).is_some() { form.with("code", keys) } else { form };
    let (door, code) = (Door::open(&visit, date)?, form.text("code"));
    let verdict = match form.text("do") {
        "undo" => door.undo(form.text("ticket").parse().or(Err(Code::InvalidRequest))?, &form).await,
        "find" => door.check_in_or_find(&form, &typed).await,
        "count" => door.count().await,
        _ => door.check_in(&form).await,
    };
    match verdict {
        Ok(verdict) => door.page(verdict),
        Err(refusal) => door.page(door.refused(&refusal, code).await),
    }
}

/// Whether something that found nothing is more likely a mistyped code than a name or an address.
fn is_meant_as_code(typed: &str) -> bool {
    Ticket::id_in(typed).is_some() && typed.contains(|sign: char| sign.is_ascii_digit()) && !typed.contains('@')
}

/// A door opened for the wrong day lets that day's tickets in, and turns away today's.
fn when(visit: &Visit, event: &Event, zone: &Zone) -> Html {
    let (lang, day) = (visit.lang, |at| zone.local(at).date());
    let badge = match day(event.starts_at.into()) == day(visit.engine.now()) {
        true => ui::badge(Tone::Good, lang.pick("오늘", "Today")),
        false => ui::badge(Tone::Warn, lang.pick("오늘 아님", "Not today")),
    };
    view! { {time::long(event.starts_at, zone, lang)} {badge} }.html()
}

struct Door<'a> {
    visit: &'a Visit,
    lang: Lang,
    date: DateId,
    event: Event,
    zone: Zone,
}

impl<'a> Door<'a> {
    fn open(visit: &'a Visit, date: DateId) -> Result<Self, Refusal> {
        let dates = visit.engine.door_dates(&visit.caller)?;
        let (_, event) = dates.into_iter().find(|(id, _)| *id == date).ok_or_else(|| {
            let fault = Fault::new(
                "입장을 받지 않는 회차입니다. 취소되었거나 이미 끝났습니다.",
                "This date lets nobody in: it was cancelled, or it is over.",
            );
            Refusal::from(Code::ResourceNotFound).because("dateId", fault)
        })?;
        let (lang, zone) = (visit.lang, time::zone(&event.zone_id)?);
        Ok(Self { visit, lang, date, event, zone })
    }

    /// A name or an address can have the shape of a code, since I, L and O are read as digits. So whatever is no
    /// ticket's code is looked for among the guests.
    async fn check_in_or_find(&self, form: &Form, typed: &str) -> Result<Html, Refusal> {
        if Ticket::id_in(form.text("code")).is_some() {
            match self.check_in(form).await {
                Err(refusal) if refusal.code == Code::ResourceNotFound => {}
                answer => return answer,
            }
        }
        let found = self.visit.engine.find_at_door(&self.visit.caller, self.date, typed).await?;
        if found.is_empty() && is_meant_as_code(form.text("code")) {
            return Err(Code::ResourceNotFound.into());
        }
        Ok(self.guests(&found, typed))
    }

    /// With the form's key, a request whose reply was lost is a yes again, not a second entry.
    async fn check_in(&self, form: &Form) -> Result<Html, Refusal> {
        let wanted = CheckInForm { date_id: Some(self.date), code: form.text("code").to_owned() };
        let Admission { ticket_id, name, place: seat, .. } =
            self.visit.engine.check_in(&once(self.visit, form)?, wanted).await?;
        let seat = seat.map(|seat| seat_name(&seat, self.lang)).unwrap_or_default();
        let yes = verdict("yes", self.lang.pick("입장", "Let in"), &[&name, &seat]);
        Ok(match self.party(form).await {
            Some(party) => all([party, yes]),
            None => all([yes, self.undo_button(ticket_id, form.text("code"), "")]),
        })
    }

    /// A party that was found by name comes in one after another, so its list goes above the answer, where no row moves
    /// from under a finger. What was just done stands even if this search fails.
    async fn party(&self, form: &Form) -> Option<Html> {
        let sought = Some(form.text("name")).filter(|sought| !sought.is_empty())?;
        let found = self.visit.engine.find_at_door(&self.visit.caller, self.date, sought).await.ok()?;
        Some(self.guests(&found, sought))
    }

    async fn count(&self) -> Result<Html, Refusal> {
        let (used, sold) = self.visit.engine.turnout(&self.visit.caller, self.date).await?;
        let (used, sold, now) = (grouped(used), grouped(sold), time::clock(self.visit.engine.now(), &self.zone));
        let detail = self.lang.pick(format!("{now}까지 입장한 티켓"), format!("Tickets let in by {now}"));
        Ok(verdict("neither", &format!("{used} / {sold}"), &[&detail]))
    }

    async fn undo(&self, ticket: TicketId, form: &Form) -> Result<Html, Refusal> {
        self.visit.engine.undo_check_in(&self.visit.caller, ticket).await?;
        let detail = self.lang.pick("이 티켓으로 다시 입장할 수 있습니다.", "The ticket can be used again.");
        let holder = self.visit.engine.holder_at_door(&self.visit.caller, form.text("code")).await.ok();
        let whose = holder.map(|holder| format!("{} · {}", holder.name, seat_name(&holder.place, self.lang)));
        let party = self.party(form).await;
        let details: Vec<_> = whose.as_deref().into_iter().chain([detail]).collect();
        Ok(all([all(party), verdict("neither", self.lang.pick("입장 취소됨", "Entry undone"), &details)]))
    }

    fn guests(&self, found: &[Attendee], sought: &str) -> Html {
        if found.is_empty() {
            let detail = self.lang.pick(
                "이 회차에 그런 코드, 이름, 예매 번호, 이메일이 없습니다.",
                "This date has no such code, name, booking number or address.",
            );
            return verdict("no", self.lang.pick("티켓 없음", "No ticket found"), &[detail, sought]);
        }
        let cut = (found.len() == FOUND_AT_THE_DOOR).then(|| {
            let warning = self.lang.pick(
                format!("처음 {FOUND_AT_THE_DOOR}장만 보입니다. 찾는 티켓이 없으면 예매 번호나 이메일 주소 전체를 입력하세요."),
                format!("Only the first {FOUND_AT_THE_DOOR} are shown. For others, type the booking number or the whole e-mail address."),
            );
            ui::notice(Tone::Warn, &warning)
        });
        let holders = all(found.iter().map(|holder| self.holder(holder, sought)));
        all([all(cut), view! { <ul class="card plain divided found">{holders}</ul> }.html()])
    }

    fn holder(&self, Attendee { ticket, name, place: seat, email, .. }: &Attendee, sought: &str) -> Html {
        let lang = self.lang;
        let action = match ticket.checked_in_at {
            Some(at) => {
                let entered = format!("{} {:.5}", lang.pick("입장함", "Used"), time::clock(at, &self.zone));
                let first = format!("{} {}", lang.pick("첫 입장", "First entry"), time::stamp(at, &self.zone));
                confirm(&entered, &first, self.undo_button(ticket.id, &ticket.code, sought))
            }
            None => {
                let fields = [("code", &*ticket.code), ("key", &ui::retry_key()), ("name", sought)];
                act("admit", &fields, lang.pick("입장 처리", "Check in"), "primary")
            }
        };
        view! {
            <li>
                <div>
                    <strong>{&**name}</strong>
                    <p>{seat_name(seat, lang)}</p>
                    <p class="muted small">{format!("#{} {}", ticket.reservation, email.as_deref().unwrap_or_default())}</p>
                </div>
                {action}
            </li>
        }
        .html()
    }

    /// Says whose ticket it is, which is what settles an argument at the door.
    async fn refused(&self, refusal: &Refusal, code: &str) -> Html {
        let lang = self.lang;
        let holder = match refusal.code {
            Code::AlreadyCheckedIn | Code::TicketRefunded | Code::WrongDate => {
                self.visit.engine.holder_at_door(&self.visit.caller, code).await.ok()
            }
            _ => None,
        };
        // Someone who shows a refunded ticket for another date may well have a good one for this.
        let is_elsewhere = holder.as_ref().is_some_and(|holder| holder.ticket.date != self.date);
        let cause = if is_elsewhere { Code::WrongDate } else { refusal.code };
        let about = holder.and_then(|Attendee { name, place: seat, event, .. }| match cause {
            Code::WrongDate => {
                let when = time::long(event.starts_at, &time::zone(&event.zone_id).ok()?, lang);
                let concert = if event.name == self.event.name { String::new() } else { format!("{} · ", event.name) };
                Some(format!("{name} · {concert}{when}"))
            }
            _ => Some(format!("{name} · {}", seat_name(&seat, lang))),
        });
        let about = about.as_deref().unwrap_or(refusal.message(lang));
        if let Some((at, ticket)) = refusal.checked_in_at.zip(Ticket::id_in(code)) {
            let first = format!("{} {}", lang.pick("첫 입장", "First entry"), time::stamp(at, &self.zone));
            let undo = confirm(
                lang.pick("잘못 처리된 입장인가요?", "Was that a mistake?"),
                lang.pick(
                    "취소하면 이 티켓으로 한 번 더 입장할 수 있습니다.",
                    "Undoing it lets this ticket in once more.",
                ),
                self.undo_button(ticket, code, ""),
            );
            return all([verdict("no", lang.pick("이미 입장함", "Already used"), &[about, &first]), undo]);
        }
        if refusal.code == Code::ResourceNotFound && Ticket::id_in(code).is_some() {
            let advice = lang.pick("직접 입력했다면 오타가 없는지 확인하세요.", "If it was typed, look for a slip.");
            return verdict("no slip", lang.pick("티켓이 아님", "Not a ticket"), &[&code.to_uppercase(), advice]);
        }
        let (kind, korean, english) = match cause {
            Code::TicketRefunded => ("no", "환불된 티켓", "Refunded"),
            Code::WrongDate => ("no", "다른 회차", "Wrong date"),
            Code::ResourceNotFound => ("no", "티켓이 아님", "Not a ticket"),
            _ => return verdict("neither lost", lang.pick("확인하지 못함", "Not checked"), &[about, code]),
        };
        verdict(kind, lang.pick(korean, english), &[about])
    }

    /// `sought` is what the ticket was found by, if any.
    fn undo_button(&self, ticket: TicketId, code: &str, sought: &str) -> Html {
        let fields = [("ticket", &*ticket.to_string()), ("code", code), ("name", sought)];
        act("undo", &fields, self.lang.pick("입장 취소", "Undo the entry"), "compact")
    }

    /// `door.js` sends this page's forms itself and swaps `#answer`, so that the camera keeps running.
    fn page(&self, answer: Html) -> Reply {
        let (lang, blank) = (self.lang, Form::new(self.lang));
        let field = blank.field("code", lang.pick("티켓 코드 또는 이름", "Ticket code or name")).autocomplete("off");
        let content = view! {
            {ui::back("/admin/door", lang.pick("다른 회차", "Another date"))}
            <div><h1>{&*self.event.name}</h1> <p class="row muted">{when(self.visit, &self.event, &self.zone)}</p></div>
            <div id="answer" class="stack" aria-live="assertive">{answer}</div>
            <template id="lost">
                <div class="verdict neither lost">
                    <h2>{lang.pick("확인하지 못함", "Not checked")}</h2>
                    <p>{lang.pick("서버가 응답하지 않습니다.", "The server did not answer.")}</p>
                    <button class="button compact">{lang.pick("다시 시도", "Try again")}</button>
                </div>
            </template>
            <template id="checking"><p class="notice info">{lang.pick("확인 중…", "Checking…")}</p></template>
            {self.camera()}
            <form id="entry" method="post" class="row end">
                {blank.key()}
                <div class="grow">{field.required().text()}</div>
                {submit("find", lang.pick("확인", "Check"), "primary")}
            </form>
            <a class="notice bad to-missed" href="#missed">{lang.pick("✕ 통과하지 못한 티켓이 있습니다 ↓", "✕ Someone was not let in ↓")}</a>
            <div id="missed" class="stack"></div>
            {hint(lang.pick("예매 번호나 이메일 주소 전체로도 찾을 수 있습니다.", "A booking number or a whole e-mail address finds a guest too."))}
            {act("count", &[], lang.pick("입장 인원 보기", "How many are in?"), "quiet")}
        };
        self.visit.page(&self.event.name).narrow().stylesheet("console.css").script("door.js").render(content.html())
    }

    fn camera(&self) -> Html {
        let (lang, asset) = (self.lang, |name| self.visit.asset(name));
        let failed = lang.pick(
            "카메라를 켜지 못했습니다. 브라우저에서 카메라를 허용했는지, 주소가 https인지 확인해 주세요.",
            "The camera did not start. The browser must allow it, and the address must begin with https.",
        );
        view! {
            <div id="camera" class="stack" data-module=asset("scanner.js") data-wasm=asset("scanner.wasm") hidden>
                <video playsinline muted hidden aria-label=lang.pick("카메라 화면", "What the camera sees")></video>
                <p class="notice warn" role="alert" hidden>{failed}</p>
                <button type="button" class="button block" data-stop=lang.pick("카메라 끄기", "Stop the camera")>{lang.pick("카메라로 스캔", "Scan with the camera")}</button>
                <script type="module" src=asset("camera.js")></script>
            </div>
        }
        .html()
    }
}

/// The sign and the word say it as well as the colour.
fn verdict(kind: &str, word: &str, details: &[&str]) -> Html {
    let details = all(details.iter().map(|&detail| view! { <p>{detail}</p> }.html()));
    view! { <div class=["verdict ", kind].concat()><h2>{word}</h2> {details}</div> }.html()
}
