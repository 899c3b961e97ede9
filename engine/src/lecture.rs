//! Lectures: changes go through the writer, lists and the ranking come from memory.

use usher_domain::{
    Caller, Code, LectureId, Page, PageQuery, Text,
    account::Employee,
    input,
    lecture::{self, Application, Enrolment, Lecture, LectureDetail, LectureForm, LectureText},
};

use crate::{
    Engine, Outcome,
    store::Param::{self, Int, Str},
    zone::Zone,
};

impl Engine {
    /// A local start is read in `zone`.
    pub async fn create_lecture(&self, caller: &Caller, form: LectureForm, zone: &Zone) -> Outcome<LectureId> {
        let zone = zone.name().clone();
        self.write(caller, move |world, caller| lecture::create(world, caller, &form, &zone)).await
    }

    pub async fn edit_lecture(&self, caller: &Caller, id: LectureId, form: LectureForm, zone: &Zone) -> Outcome<()> {
        let zone = zone.name().clone();
        self.write(caller, move |world, caller| lecture::edit(world, caller, id, &form, &zone)).await
    }

    pub async fn call_off_lecture(&self, caller: &Caller, id: LectureId) -> Outcome<()> {
        self.write(caller, move |world, caller| lecture::call_off(world, caller, id)).await
    }

    pub async fn apply_for(&self, caller: &Caller, id: LectureId, trainee: Text) -> Outcome<()> {
        self.write(caller, move |world, caller| lecture::apply(world, caller, id, &trainee)).await
    }

    pub async fn cancel_application(&self, caller: &Caller, id: LectureId, trainee: Text) -> Outcome<()> {
        self.write(caller, move |world, caller| lecture::cancel(world, caller, id, &trainee)).await
    }

    /// As cancelling, but for an organiser, and also after the start.
    pub async fn remove_applicant(&self, caller: &Caller, id: LectureId, trainee: Text) -> Outcome<()> {
        self.write(caller, move |world, caller| lecture::remove(world, caller, id, &trainee)).await
    }

    /// Gives the position, or 0 for a place.
    pub async fn join_waitlist(&self, caller: &Caller, id: LectureId, trainee: Text) -> Outcome<usize> {
        self.write(caller, move |world, caller| lecture::join_waitlist(world, caller, id, &trainee)).await
    }

    pub async fn leave_waitlist(&self, caller: &Caller, id: LectureId, trainee: Text) -> Outcome<()> {
        self.write(caller, move |world, caller| lecture::leave_waitlist(world, caller, id, &trainee)).await
    }

    /// Every lecture that is not called off, for an organiser.
    pub fn lectures(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<Lecture>> {
        caller.lecture_organiser()?;
        let (paging, views) = (query.check()?, self.views());
        Ok(paging.page(views.shelf.all(LectureId(paging.before)), |lecture| lecture.id.0).map(Lecture::clone))
    }

    pub fn listed_lectures(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<Lecture>> {
        caller.reads_lectures(&self.site)?;
        let (paging, views) = (query.check()?, self.views_today());
        Ok(paging.page(views.shelf.listed(LectureId(paging.before)), |lecture| lecture.id.0).map(Lecture::clone))
    }

    /// Whether employees can see it yet.
    pub fn is_announced(&self, lecture: &Lecture) -> bool {
        lecture.is_announced(&self.day_of(&self.views(), self.now()))
    }

    /// Lectures with their scores, highest first.
    pub fn ranking(&self, caller: &Caller) -> Outcome<Vec<(Lecture, u32)>> {
        caller.reads_lectures(&self.site)?;
        Ok(self.views_today().shelf.ranking().map(|(lecture, score)| (lecture.clone(), score)).collect())
    }

    pub async fn lecture(&self, caller: &Caller, id: LectureId) -> Outcome<LectureDetail> {
        caller.reads_lectures(&self.site)?;
        let text = self.store.get::<LectureText>(id).await?.ok_or(Code::ResourceNotFound)?;
        let applied = match caller.trainee() {
            Some(trainee) => self.store.get::<Application>((id, trainee.clone())).await?.is_some(),
            None => false,
        };
        self.look(|views| {
            let lecture = views.shelf.get(id).ok_or(Code::ResourceNotFound)?.clone();
            let position = caller.trainee().and_then(|trainee| views.shelf.position(id, trainee));
            let open = !lecture.called_off && lecture.is_announced(&self.day_of(views, self.now()));
            if !(open || applied || position.is_some() || caller.lecture_organiser().is_ok()) {
                return Err(Code::ResourceNotFound);
            }
            Ok(LectureDetail { lecture, text: text.clone(), waiting: views.shelf.waiting(id), applied, position })
        })
        .await
    }

    /// Applications to lectures that are still on, for an organiser.
    pub async fn applications(
        &self,
        caller: &Caller,
        (lecture, trainee): (Option<LectureId>, Option<&str>),
        query: PageQuery,
    ) -> Outcome<Page<Enrolment>> {
        caller.lecture_organiser()?;
        self.page_of_applications((lecture, trainee), false, query).await
    }

    /// An employee's applications; with `called_off`, also those to lectures that were.
    pub async fn applications_of(
        &self,
        caller: &Caller,
        trainee: &str,
        called_off: bool,
        query: PageQuery,
    ) -> Outcome<Page<Enrolment>> {
        caller.acts_for(trainee)?;
        self.page_of_applications((None, Some(trainee)), called_off, query).await
    }

    /// The coming lectures that an employee waits for, each with their position.
    pub fn awaited_by(&self, caller: &Caller, trainee: &str) -> Outcome<Vec<(Lecture, usize)>> {
        caller.acts_for(trainee)?;
        let (views, now) = (self.views(), self.now());
        let coming =
            views.shelf.awaited_by(trainee).filter(|(lecture, _)| !lecture.called_off && !lecture.has_begun(now));
        Ok(coming.map(|(lecture, position)| (lecture.clone(), position)).collect())
    }

    /// Employee numbers, head first.
    pub fn waitlist(&self, caller: &Caller, id: LectureId) -> Outcome<Vec<Text>> {
        caller.lecture_organiser()?;
        Ok(self.views().shelf.waitlist(id).map(|(_, trainee)| trainee.clone()).collect())
    }

    /// Everyone with a place, in order of application, and what the roster says of them.
    pub async fn applicants(&self, caller: &Caller, id: LectureId) -> Outcome<Vec<(Application, Option<Employee>)>> {
        caller.lecture_organiser()?;
        self.look(|views| views.shelf.get(id).map(drop).ok_or(Code::ResourceNotFound)).await?;
        let applications =
            self.store.console().select::<Application>("WHERE lecture = $1 ORDER BY id", &[Int(id.0)]).await?;
        let numbers: Vec<Text> = applications.iter().map(|application| application.trainee.clone()).collect();
        let mut employees = self.store.index::<Employee>(numbers).await?;
        let with_employee = |application: Application| {
            let employee = employees.remove(&application.trainee);
            (application, employee)
        };
        Ok(applications.into_iter().map(with_employee).collect())
    }

    async fn page_of_applications(
        &self,
        (lecture, trainee): (Option<LectureId>, Option<&str>),
        called_off: bool,
        query: PageQuery,
    ) -> Outcome<Page<Enrolment>> {
        trainee.map(input::trainee).transpose().map_err(|fault| fault.at("traineeId"))?;
        let paging = query.check()?;
        let mut params = vec![Int(paging.before), Int(paging.rows_to_read() as i64)];
        // An employee has few applications, so sorting them beats walking the ids; `+ 0` tells the planner so.
        let id = if trainee.is_some() { "t.id + 0" } else { "t.id" };
        let mut filter = format!("WHERE {id} < $1");
        let columns: [(&str, Option<Param>); 2] =
            [("lecture", lecture.map(|id| Int(id.0))), ("trainee", trainee.map(Str))];
        for (column, value) in columns {
            if let Some(value) = value {
                params.push(value);
                filter += &format!(" AND t.{column} = ${}", params.len());
            }
        }
        if !called_off {
            filter += " AND (SELECT l.called_off FROM lectures l WHERE l.id = t.lecture) = 0";
        }
        let applications =
            self.store.select::<Application>(&format!("{filter} ORDER BY {id} DESC LIMIT $2"), &params).await?;
        let rows = self.look(|views| {
            let enrolment = |application: &Application| {
                let lecture = views.shelf.get(application.lecture).ok_or(Code::ResourceNotFound)?.clone();
                Ok(Enrolment { application: application.clone(), lecture })
            };
            applications.iter().map(enrolment).collect::<Result<Vec<_>, _>>()
        });
        Ok(paging.page(rows.await?, |row| row.application.id))
    }
}
