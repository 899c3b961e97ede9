//! The fields that creating and correcting a concert share, and the reading of them.

use usher_domain::concert::{Concert, ConcertDetail, ConcertForm, EarlyArrivals, QueueForm, QueueMode, QueueRules};
use usher_domain::input::Checks;
use usher_domain::{Lang, Timestamp};
use usher_engine::zone::Zone;

use super::rows::{self, FEE_LIST};
use crate::console::correction::{Stored, changed, changed_number};
use crate::console::draft::{local_time, number};
use crate::console::widgets::{all, card, fields, hint};
use crate::ui::{Form, Html};

const BATCH: &str = "batch";
const SHUFFLE: &str = "shuffle";
const IDLE: &str = "queue.idleSeconds";

pub fn defaults(zone: &Zone, lang: Lang) -> Form {
    let values = rule_values(Concert::HOLD_SECONDS, Concert::SEATS_PER_BUYER, QueueRules::default());
    values.into_iter().fold(Form::new(lang).with("zoneId", zone.name()), |form, (name, value)| form.with(name, value))
}

pub fn stored(concert: &ConcertDetail, zone: &Zone) -> Stored {
    let summary = &concert.summary;
    let time = |time: Option<Timestamp>| time.map(|time| local_time(time.into(), zone)).unwrap_or_default();
    let shown = [
        ("name", summary.name.to_string()),
        ("artist", summary.artist.to_string()),
        ("description", concert.description.to_string()),
        ("zoneId", summary.zone_id.to_string()),
        ("queueOpensAt", time(summary.queue_opens_at)),
        ("saleOpensAt", time(summary.sale_opens_at)),
        ("verifiedEmailOnly", if concert.verified_email_only { "on" } else { "" }.to_owned()),
    ];
    let rules = rule_values(concert.hold_seconds, concert.seats_per_buyer, concert.queue);
    Stored::new(shown.into_iter().chain(rules)).with_list(FEE_LIST, rows::of_fees(&concert.refund_fees))
}

fn rule_values(hold_seconds: u32, seats_per_buyer: u32, queue: QueueRules) -> [(&'static str, String); 9] {
    [
        ("holdSeconds", hold_seconds.to_string()),
        ("seatsPerBuyer", seats_per_buyer.to_string()),
        ("queue.mode", if queue.mode == QueueMode::Batch { BATCH } else { "" }.to_owned()),
        ("queue.earlyArrivals", if queue.early_arrivals == EarlyArrivals::Shuffle { SHUFFLE } else { "" }.to_owned()),
        ("queue.activeLimit", queue.active_limit.to_string()),
        ("queue.tokenSeconds", queue.token_seconds.to_string()),
        (IDLE, queue.idle_seconds.map(|seconds| seconds.to_string()).unwrap_or_default()),
        ("queue.batchSize", queue.batch_size.to_string()),
        ("queue.batchSeconds", queue.batch_seconds.to_string()),
    ]
}

pub fn read(form: &Form, checks: &mut Checks) -> ConcertForm {
    let zone_id = changed(form, "zoneId");
    // Under another zone the same digits are another time.
    let time = |name| {
        let text = changed(form, name).or(zone_id.as_ref().map(|_| form.text(name).to_owned()));
        text.map(|text| Some(text).filter(|text| !text.trim().is_empty()))
    };
    let mode = |mode: String| if mode == BATCH { QueueMode::Batch } else { QueueMode::Counter };
    let order = |order: String| if order == SHUFFLE { EarlyArrivals::Shuffle } else { EarlyArrivals::InOrder };
    ConcertForm {
        name: changed(form, "name"),
        artist: changed(form, "artist"),
        description: changed(form, "description"),
        queue_opens_at: time("queueOpensAt"),
        sale_opens_at: time("saleOpensAt"),
        seats_per_buyer: changed_number(form, "seatsPerBuyer", checks),
        hold_seconds: changed_number(form, "holdSeconds", checks),
        verified_email_only: changed(form, "verifiedEmailOnly").map(|ticked| !ticked.is_empty()),
        queue: QueueForm {
            mode: changed(form, "queue.mode").map(mode),
            early_arrivals: changed(form, "queue.earlyArrivals").map(order),
            active_limit: changed_number(form, "queue.activeLimit", checks),
            token_seconds: changed_number(form, "queue.tokenSeconds", checks),
            idle_seconds: changed(form, IDLE).map(|idle| (!idle.trim().is_empty()).then(|| number(form, IDLE, checks))),
            batch_size: changed_number(form, "queue.batchSize", checks),
            batch_seconds: changed_number(form, "queue.batchSeconds", checks),
        },
        refund_fees: FEE_LIST.is_changed(form).then(|| rows::read_fees(form, checks)),
        zone_id,
        ..ConcertForm::default()
    }
}

pub fn about(form: &Form, lang: Lang) -> Html {
    let zone = form.field("zoneId", lang.pick("공연장의 시간대", "The venue's time zone")).hint(lang.pick(
        "예: Asia/Seoul. 이 공연의 모든 시각은 이 시간대로 입력하고 표시합니다. 저장한 뒤에 바꾸면 회차 시각을 다시 확인하세요.",
        "Such as Asia/Seoul. Every time of this concert is typed and shown in it. If you change it once saved, check the times of the dates.",
    ));
    let names = fields([
        form.field("name", lang.pick("공연 이름", "Concert name")).required().text(),
        form.field("artist", lang.pick("아티스트", "Artist")).required().text(),
    ]);
    let description = form.field("description", lang.pick("소개(선택)", "Description (optional)")).textarea(4);
    card(lang.pick("공연 정보", "The concert"), [names, description, zone.required().text()])
}

pub fn rules(form: &Form, lang: Lang) -> Html {
    let fees = lang.pick(
        "없으면 공연 시작 전까지 전액 환불됩니다. 바꾼 수수료는 이후의 구매에만 적용됩니다.",
        "With none, tickets are refunded in full until the start. A change applies to later purchases only.",
    );
    let fees = card(lang.pick("환불 수수료", "Refund fees"), [hint(fees), rows::fees(form, lang)]);
    all([sale(form, lang), line(form, lang), fees])
}

fn sale(form: &Form, lang: Lang) -> Html {
    let opening = |name, label, hint| form.field(name, label).hint(hint).input("datetime-local");
    let openings = fields([
        opening(
            "queueOpensAt",
            lang.pick("대기 시작", "The line opens"),
            lang.pick("비워 두면 공개하자마자 줄을 설 수 있습니다.", "Blank: people can join once it is published."),
        ),
        opening(
            "saleOpensAt",
            lang.pick("판매 시작", "The sale opens"),
            lang.pick(
                "이때부터 입장시킵니다. 비워 두면 바로 판매합니다.",
                "Nobody is let in before this. Blank: at once.",
            ),
        ),
    ]);
    let limits = fields([
        form.field("seatsPerBuyer", lang.pick("회차별 1인당 좌석 수", "Seats a buyer may have for a date")).number(),
        form.field("holdSeconds", lang.pick("결제 제한 시간(초)", "Time to pay (seconds)")).number(),
    ]);
    let verified = lang.pick("이메일을 인증한 사람만 받기", "Only people with a confirmed e-mail address");
    card(lang.pick("판매", "The sale"), [openings, limits, form.field("verifiedEmailOnly", verified).checkbox()])
}

fn line(form: &Form, lang: Lang) -> Html {
    let number = |name, label, hint| form.field(name, label).hint(hint).number();
    let choices = fields([
        form.field("queue.mode", lang.pick("입장 방식", "People are let in")).select([
            ("", lang.pick("자리가 나는 대로 한 명씩", "One by one, as places free up")),
            (BATCH, lang.pick("일정한 간격으로 묶어서", "In batches, at fixed times")),
        ]),
        form.field("queue.earlyArrivals", lang.pick("판매 전에 온 사람", "Those who come before the sale")).select([
            ("", lang.pick("온 순서대로", "Keep their order")),
            (SHUFFLE, lang.pick("추첨으로 순서 결정", "Are ordered by a draw")),
        ]),
    ]);
    let limits = fields([
        number(
            "queue.activeLimit",
            lang.pick("동시 입장 인원", "Buyers inside at once"),
            lang.pick("나머지는 줄에서 기다립니다.", "The rest wait in line."),
        ),
        number(
            "queue.tokenSeconds",
            lang.pick("차례 유지 시간(초)", "Length of a turn (seconds)"),
            lang.pick(
                "페이지를 닫은 대기자의 자리도 이만큼 남습니다.",
                "Also how long a place in line outlives a closed page.",
            ),
        ),
        number(
            IDLE,
            lang.pick("자리 비움 기준(초)", "Idle time (seconds)"),
            lang.pick(
                "지나면 다음 사람에게 차례를 넘깁니다. 비우면 넘기지 않습니다.",
                "Then the turn passes on. Blank: never.",
            ),
        ),
    ]);
    let batches_only = lang.pick("묶어서 입장할 때만 씁니다.", "For batches only.");
    let batches = fields([
        number("queue.batchSize", lang.pick("한 번에 입장할 인원", "Batch size"), batches_only),
        number("queue.batchSeconds", lang.pick("입장 간격(초)", "Time between batches (seconds)"), batches_only),
    ]);
    card(lang.pick("대기열", "The line"), [choices, limits, batches])
}
