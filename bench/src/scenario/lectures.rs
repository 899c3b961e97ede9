//! Whether lecture lists slow down as lectures and applications pile up.

use std::ops::Range;

use anyhow::Result;
use usher_bench::{API_KEY, Api, Person, Request};

use super::Stage;
use crate::{
    load::{Load, showing},
    report::Target::AtMost,
};

const LECTURES: usize = 100_000;
const APPLICATIONS_EACH: usize = 10;

/// A list's path, given a lecture's key, which is also an employee's number.
type Path = fn(usize) -> String;

const LISTS: [(&str, Path); 7] = [
    ("All lectures", |_| "/lectures".into()),
    ("Listed lectures, any page", |key| format!("/available-lectures?lastKey={}", key + 11)),
    ("Ranking", |_| "/popular-lectures".into()),
    ("All applications", |_| "/lectures/trainees".into()),
    ("A lecture's applications", |key| format!("/lectures/trainees?lectureKey={key}")),
    ("Applications by employee", |key| format!("/lectures/trainees?traineeId={key}")),
    ("An employee's lectures", |key| format!("/trainees/{key}/lectures")),
];

impl Stage<'_> {
    pub(super) async fn lectures(&mut self) -> Result<()> {
        let small = self.grow_and_time(0..LECTURES / 100).await?;
        let large = showing("lectures", self.grow_and_time(LECTURES / 100..LECTURES)).await?;
        for ((name, _), (small, large)) in LISTS.iter().zip(small.into_iter().zip(large)) {
            self.report.ratio(&format!("{name}, 100,000 lectures"), (large, "µs"), ("a hundredth", small), AtMost(3.0));
        }
        Ok(())
    }

    /// Adds lectures with their applications, and gives each list's median time for one client.
    async fn grow_and_time(&self, added: Range<usize>) -> Result<Vec<f64>> {
        let (api, create, organiser) = (self.api, Api::new_lecture(), Person(API_KEY.into()));
        Load::counted(added.len())
            .run(api, async |connection, _, _| connection.send(&create).await?.expect(201, "").map(drop))
            .await?;
        let load = Load::crowd(added.len() * APPLICATIONS_EACH);
        let applying = load.run(api, async |connection, number, _| {
            let (offset, round) = (number % added.len(), number / added.len());
            let (lecture, employee) = (added.start + offset + 1, added.start + (offset + round * 97) % added.len() + 1);
            connection.send(&organiser.apply(lecture as u64, employee)).await?.expect(204, "").map(drop)
        });
        applying.await?;

        let mut micros = Vec::new();
        for (_, path) in LISTS {
            let load = Load { connections: 1, ..Load::timed(self.options.seconds / 6.0) };
            let done = load.run(api, async |connection, number, _| {
                let request = Request::api("GET", path(number * 7_919 % added.end + 1)).bearer(API_KEY);
                connection.send(&request).await?.expect(200, "lectureKey").map(drop)
            });
            micros.push(done.await?.latencies.millis(0.5) * 1e3);
        }
        Ok(micros)
    }
}
