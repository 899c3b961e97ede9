CREATE TABLE heartbeat (
    id BIGINT PRIMARY KEY,
    at BIGINT,
    doubted BIGINT NOT NULL,
    outage_millis BIGINT NOT NULL,
    step_millis BIGINT NOT NULL
) WITHOUT ROWID;

-- If people are in line, the stop for this upgrade is an outage too. The last change stands in for a beat.
INSERT INTO heartbeat SELECT 0, at, 0, 0, 0 FROM changes WHERE EXISTS (SELECT 1 FROM tokens) ORDER BY version DESC LIMIT 1;
