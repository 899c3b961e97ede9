//! The repeated rows of the concert forms: start times, sections and refund fees.
//!
//! `console.js` adds a row from a template; without it the form is sent with `do=more-LIST`. A row is removed by
//! emptying it.

use leptos::prelude::*;
use usher_domain::concert::{RefundFee, SectionForm, SectionRow};
use usher_domain::input::Checks;
use usher_domain::{Lang, Refusal, Won};

use crate::console::correction::List;
use crate::console::draft::{self, cell, number, or_refused, rows_in};
use crate::console::widgets::{all, hint};
use crate::text::{grouped, won};
use crate::ui::{Form, Html, ToHtml, whole_number};

pub const DATES: &str = "dates";
pub const SECTIONS: &str = "sections";
pub const FEES: &str = "refundFees";
pub const SECTION_LIST: List = List { name: SECTIONS, cells: &["name", "price", "rows", "seatsPerRow"] };
pub const FEE_LIST: List = List { name: FEES, cells: &["withinDays", "percent"] };

/// More sections than this are folded to a line each.
const SECTIONS_IN_VIEW: usize = 4;
/// The index in a template's row, which no real row reaches.
const STAND_IN: usize = 77_777;

pub fn tidy(form: &Form, lang: Lang) -> Result<Form, Refusal> {
    draft::tidy(form, lang, &[DATES, SECTIONS, FEES])
}

/// Whether the form was sent for another row rather than to be saved.
pub fn wants_more(form: &Form) -> bool {
    form.text("do").starts_with("more-")
}

/// Enter presses a form's first button, which must not be one that adds a row.
pub fn default_button() -> Html {
    view! { <button class="unseen" name="do" value="save" tabindex="-1" aria-hidden="true"></button> }.html()
}

pub fn starts(form: &Form, lang: Lang) -> Html {
    list(form, DATES, lang.pick("회차 추가", "Add a date"), |index| {
        let label = lang.pick(format!("{}회차 시작", index + 1), format!("Start of date {}", index + 1));
        let name = cell(DATES, index, "startsAt");
        let field = form.field(&name, &label);
        if index == 0 { field.required() } else { field }.input("datetime-local")
    })
}

pub fn sections(form: &Form, lang: Lang) -> Html {
    let many = rows_in(form, SECTIONS) > SECTIONS_IN_VIEW;
    let rows = list(form, SECTIONS, lang.pick("구역 추가", "Add a section"), |index| {
        let name = |field| cell(SECTIONS, index, field);
        let fields = [
            form.field(&name("name"), lang.pick("구역 이름", "Section name")).text(),
            form.field(&name("price"), lang.pick("가격(원)", "Price (won)")).number(),
            form.field(&name("rows"), lang.pick("열 수", "Rows")).number(),
            form.field(&name("seatsPerRow"), lang.pick("한 열의 좌석 수", "Seats in a row")).number(),
        ];
        let group = group(format!("{} {}", lang.pick("구역", "Section"), index + 1), all(fields));
        if many { folded(form, index, group, lang) } else { group }
    });
    let note = lang.pick(
        "구역마다 2,000석까지입니다. 구역을 없애려면 그 칸을 모두 비우세요.",
        "A section has up to 2,000 seats. To remove one, empty its fields.",
    );
    all([rows, hint(note)])
}

/// A section that is unfinished, has a fault or was changed elsewhere stays in view.
fn folded(form: &Form, index: usize, group: Html, lang: Lang) -> Html {
    let cells = ["name", "price", "rows", "seatsPerRow"].map(|field| cell(SECTIONS, index, field));
    let has_fault = |name: &str| form.refusal().is_some_and(|refusal| refusal.fault(name).is_some());
    if cells.iter().any(|name| form.text(name).trim().is_empty() || has_fault(name) || form.is_marked(name)) {
        return group;
    }
    let [name, price, rows, along] = cells.each_ref().map(|name| form.text(name));
    let price = whole_number(price).map_or(price.to_owned(), |price| won(price, lang));
    view! {
        <details class="folded">
            <summary>{name} <span class="muted">{format!(" · {price} · {rows} × {along}")}</span></summary>
            {group}
        </details>
    }
    .html()
}

pub fn fees(form: &Form, lang: Lang) -> Html {
    list(form, FEES, lang.pick("수수료 추가", "Add a fee"), |index| {
        let fields = [
            form.field(&cell(FEES, index, "withinDays"), lang.pick("공연 며칠 전부터", "From days before")).number(),
            form.field(&cell(FEES, index, "percent"), lang.pick("수수료(%)", "Fee (%)")).number(),
        ];
        group(format!("{} {}", lang.pick("수수료", "Fee"), index + 1), all(fields))
    })
}

fn group(legend: String, fields: Html) -> Html {
    view! { <fieldset class="repeated"><legend>{legend}</legend> <div class="fields short">{fields}</div></fieldset> }
        .html()
}

fn list(form: &Form, name: &str, add: &str, row: impl Fn(usize) -> Html) -> Html {
    let more = format!("more-{name}");
    let grows = form.text("do") == more;
    let count = rows_in(form, name).max(1) + usize::from(grows);
    let rearranged = form.is_marked(name).then(|| {
        let note = form.lang().pick(
            "그사이 다른 곳에서 항목을 없애거나, 이름이나 순서를 바꿨습니다.",
            "Meanwhile some of these were removed, renamed or reordered elsewhere.",
        );
        view! { <p class="field-mark">{note}</p> }
    });
    // The address keeps its fragment, so the anchor is there only now: later it would scroll away from a fault.
    view! {
        <div class="stack">
            {rearranged}
            {all((0..count).map(&row))}
            <div id=grows.then_some(more.as_str())>
                <button class="button compact" name="do" value=more.as_str() formaction=format!("#{more}") formnovalidate>{add}</button>
                <template data-index=STAND_IN data-next=count>{row(STAND_IN)}</template>
            </div>
        </div>
    }
    .html()
}

/// The rows of [`SECTION_LIST`].
pub fn of_sections(sections: &[SectionRow]) -> Vec<Vec<String>> {
    let row = |SectionRow { name, price, rows, seats_per_row, .. }: &SectionRow| {
        vec![name.to_string(), grouped(price.0), rows.to_string(), seats_per_row.to_string()]
    };
    sections.iter().map(row).collect()
}

/// The rows of [`FEE_LIST`].
pub fn of_fees(fees: &[RefundFee]) -> Vec<Vec<String>> {
    fees.iter().map(|fee| vec![fee.within_days.to_string(), fee.percent.to_string()]).collect()
}

/// With no section filled in, the first row's fields are asked for.
pub fn read_sections(form: &Form, checks: &mut Checks) -> Vec<SectionForm> {
    let section = |index| {
        let mut number = |field| number(form, &cell(SECTIONS, index, field), checks);
        SectionForm {
            name: Some(form.text(&cell(SECTIONS, index, "name")).to_owned()),
            price: Some(Won(number("price"))),
            rows: Some(number("rows")),
            seats_per_row: Some(number("seatsPerRow")),
        }
    };
    (0..rows_in(form, SECTIONS).max(1)).map(section).collect()
}

pub fn read_fees(form: &Form, checks: &mut Checks) -> Vec<RefundFee> {
    let fee = |index| {
        let mut read = |field, units: &[&str]| {
            let name = cell(FEES, index, field);
            let typed = form.text(&name).trim();
            let bare = units.iter().find_map(|unit| typed.strip_suffix(unit)).unwrap_or(typed);
            or_refused(&name, whole_number(bare), checks)
        };
        RefundFee {
            within_days: read("withinDays", &["일", "일 전", "일전", "days", "day"]),
            percent: read("percent", &["%", "％"]),
        }
    };
    (0..rows_in(form, FEES)).map(fee).collect()
}
