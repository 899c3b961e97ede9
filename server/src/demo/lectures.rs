//! The sample lectures, and the employees whose applications rank them.

use futures_util::future::try_join_all;
use usher_domain::account::RosterRow;
use usher_domain::lecture::LectureForm;
use usher_domain::{Caller, PageQuery};
use usher_engine::{Engine, Outcome};

use super::day_at;

const EMPLOYEES: usize = 40;

/// Name, trainer, days from today, places, and how many want one.
const LECTURES: [(&str, &str, u64, i64, usize); 6] = [
    ("회의를 절반으로 · Half the meetings", "시계 선생 Dr Clockwork", 7, 60, 4),
    ("읽히는 보고서 · Reports that get read", "연필 선생 Prof. Pencil", 5, 40, 17),
    ("느린 쿼리 찾기 · Finding the slow query", "거북 선생 Dr Tortoise", 4, 30, 26),
    ("핸드드립 커피 · Hand-drip coffee", "주전자 선생 Mx Kettle", 3, 8, 11),
    ("책상 앞 스트레칭 · Stretching at your desk", "고양이 선생 Coach Cat", 2, 15, 14),
    ("장애 회고 쓰기 · Writing a post-mortem", "부엉이 선생 Prof. Owl", 6, 50, 33),
];

pub async fn add_unless_coming(engine: &Engine) -> Outcome<()> {
    let operator = Caller::operator();
    let listed = engine.listed_lectures(&operator, PageQuery::of(100))?.contents;
    if listed.iter().any(|lecture| !lecture.has_begun(engine.now())) {
        return Ok(());
    }
    let employees: Vec<_> = (1..=EMPLOYEES).map(employee).collect();
    engine.import_employees(&operator, employees.clone()).await?;
    for (name, trainer, days, places, wanted) in LECTURES {
        let form = LectureForm {
            name: Some(name.into()),
            location: Some(format!("본관 {days}층 Main building, floor {days}")),
            released_at: day_at(engine, days, "14:00"),
            trainer: Some(trainer.into()),
            max_trainee_count: Some(places),
            content: Some(
                "한 시간의 강연과 질의응답. 준비물은 없습니다.\n\nAn hour's talk, then questions. Bring nothing."
                    .into(),
            ),
        };
        let lecture = engine.create_lecture(&operator, form, engine.zone()).await?;
        let apply = |row: &RosterRow| engine.join_waitlist(&operator, lecture, row.trainee.clone());
        try_join_all(employees[..wanted].iter().map(apply)).await?;
    }
    Ok(())
}

fn employee(number: usize) -> RosterRow {
    RosterRow {
        trainee: format!("{number:05}").into(),
        name: format!("직원 Employee {number}").into(),
        email: format!("employee{number}@example.org").into(),
    }
}
