-- An application is known by its lecture and its employee. The key has the employee first, to find all of theirs.
CREATE TABLE keyed_applications (
    lecture BIGINT NOT NULL,
    trainee TEXT NOT NULL,
    id BIGINT NOT NULL,
    applied_at BIGINT NOT NULL,
    CONSTRAINT applications_by_employee PRIMARY KEY (trainee, lecture)
) WITHOUT ROWID;
INSERT INTO keyed_applications SELECT lecture, trainee, id, applied_at FROM applications;
DROP TABLE applications;
ALTER TABLE keyed_applications RENAME TO applications;
CREATE UNIQUE INDEX applications_by_id ON applications (id);
CREATE INDEX applications_by_lecture ON applications (lecture, id);
