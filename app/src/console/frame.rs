//! What is around every console page: the menu for the caller's role, and the outcome of the last form.

use leptos::prelude::*;
use usher_domain::{Caller, Code};

use super::correction::UNCHANGED;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone};

type Rule = fn(&Caller) -> Result<(), Code>;

/// Each place's path, its names, and the rule that the engine applies to its pages.
const PLACES: &[(&str, &str, &str, Rule)] = &[
    ("/admin/concerts", "공연", "Concerts", Caller::organiser),
    ("/admin/orders", "주문", "Orders", Caller::organiser),
    ("/admin/people", "회원", "People", Caller::organiser),
    ("/admin/vouchers", "상품권", "Vouchers", Caller::organiser),
    ("/admin/door", "입장", "Door", Caller::door_staff),
    ("/admin/lectures", "강연", "Lectures", Caller::lecture_organiser),
    ("/admin/roster", "직원 명부", "Roster", Caller::lecture_organiser),
    ("/admin/staff", "운영진", "Staff", Caller::organiser),
    ("/admin/keys", "API 키", "API keys", Caller::organiser),
    ("/admin/services", "메일·카드", "Mail and cards", Caller::organiser),
    ("/admin/journal", "작업 기록", "Journal", Caller::organiser),
];

const PLACES_IN_A_LINE: usize = 3;

pub const REPEATED: &str = "repeated";
pub const STRANGER: &str = "stranger";
pub const WAS_CANCELED: &str = "was-canceled";

/// What `?done=` can say.
const DONE: &[(&str, &str, &str)] = &[
    ("saved", "저장했습니다.", "Saved."),
    (
        UNCHANGED,
        "양식에서 바꾼 것이 없어 아무것도 저장하지 않았습니다. 그사이 다른 곳에서 바꾼 값을 되돌리려면 다시 입력해 주세요.",
        "Nothing was saved. You sent the values that the form had shown, and some have been changed elsewhere since. To put an old value back, enter it again.",
    ),
    ("drafted", "초안으로 저장했습니다. 미리 본 뒤 공개해 주세요.", "Saved as a draft. Preview it, then publish it."),
    ("published", "공개했습니다.", "Published."),
    ("unpublished", "초안으로 되돌렸습니다.", "It is a draft again."),
    (
        "date-canceled",
        "회차를 취소했습니다. 모든 티켓이 환불되며, 진행 상황은 ‘메일·카드’에서 볼 수 있습니다.",
        "The date is cancelled. Every ticket is being refunded: Mail and cards shows how far that has come.",
    ),
    (WAS_CANCELED, "취소된 회차는 바꿀 수 없습니다.", "That date is cancelled, and can no longer be changed."),
    ("blocked", "좌석을 판매에서 제외했습니다.", "The seats are blocked."),
    ("released", "제외했던 좌석을 다시 판매합니다.", "The blocked seats are back on sale."),
    ("given", "초대권을 발급했습니다.", "The tickets are in their account."),
    ("refunded", "환불했습니다.", "The ticket is refunded."),
    ("credited", "지급했습니다.", "The credit is added."),
    ("withdrawn", "출금을 기록했습니다.", "The withdrawal is recorded."),
    ("erased", "개인정보를 삭제했습니다.", "The personal data is erased."),
    ("revoked", "키를 폐기했습니다.", "The key is revoked."),
    (
        "keys-revoked",
        "권한을 바꾸고 이 사람의 API 키를 폐기했습니다.",
        "The role is changed, and their API keys are revoked.",
    ),
    ("vouchers-revoked", "남은 상품권의 사용을 중지했습니다.", "The unused codes are revoked."),
    ("retried", "곧 다시 시도합니다.", "They are being tried again."),
    ("dismissed", "처리했습니다.", "That is recorded."),
    ("called-off", "강연을 취소했습니다.", "The lecture is called off."),
    ("signed-up", "신청했습니다.", "They have a place."),
    ("waitlisted", "대기자로 등록했습니다.", "They are on the waitlist."),
    (
        STRANGER,
        "등록했지만 명부에 없거나 비활성화된 사번입니다. 앞자리 0을 빠뜨리지 않았는지 확인하고, 잘못이면 아래에서 빼 주세요.",
        "Added, but the roster has no such number, or it is deactivated. Check its leading zeros, and remove it below if it is a slip.",
    ),
    ("employee-deleted", "명부에서 삭제했습니다.", "They are deleted from the roster."),
    ("removed", "명단에서 뺐습니다.", "They are off the list."),
    (
        REPEATED,
        "이미 보낸 양식이라 새로 만들지 않았습니다. 번호, 키, 링크는 한 번만 보여 줍니다. 놓쳤다면 새로 만들고, 놓친 상품권이나 키는 폐기해 주세요.",
        "That form was already sent, so nothing new was made. Codes, keys and links are shown once: if you missed them, make new ones and revoke the missed codes or key.",
    ),
];

/// Sends each role to the first place that it may use.
pub async fn home(visit: Visit) -> Reply {
    visit.caller.known()?;
    redirect(places(&visit).next().ok_or(Code::Forbidden)?.0)
}

/// Renders a console page. `form` is the one that was posted, or an empty one.
pub fn frame(visit: &Visit, title: &str, form: &Form, content: Html) -> Reply {
    let lang = visit.lang;
    let link = |(path, label): (&'static str, &'static str)| {
        view! { <a href=path aria-current=visit.path().starts_with(path).then_some("true")>{label}</a> }
    };
    let links: Vec<_> = places(visit).map(link).collect();
    // On a phone a long menu would fill a third of the screen. The style shows it when the sibling before it is open.
    let fold = (links.len() > PLACES_IN_A_LINE).then(|| {
        let current = places(visit).find(|(path, _)| visit.path().starts_with(path)).map(|(_, label)| label);
        view! { <details><summary>{lang.pick("메뉴", "Menu")} <span class="muted">{current}</span></summary></details> }
    });
    let done = DONE.iter().find(|(what, ..)| !form.has("do") && visit.just_did(what));
    let tone =
        |what| if matches!(what, REPEATED | STRANGER | UNCHANGED | WAS_CANCELED) { Tone::Warn } else { Tone::Good };
    let page = view! {
        <div class="console">
            <div class="menu">{fold} <nav class="tabs" aria-label=lang.pick("관리 메뉴", "Console")>{links}</nav></div>
            <div class="stack loose">
                {done.map(|&(what, korean, english)| ui::notice(tone(what), lang.pick(korean, english)))}
                {form.summary()}
                {content}
            </div>
        </div>
    };
    visit.page(title).stylesheet("console.css").script("console.js").refused(form.refusal()).render(page.html())
}

fn places(visit: &Visit) -> impl Iterator<Item = (&'static str, &'static str)> {
    let allowed = PLACES.iter().filter(|(.., rule)| rule(&visit.caller).is_ok());
    allowed.map(|&(path, korean, english, _)| (path, visit.lang.pick(korean, english)))
}
