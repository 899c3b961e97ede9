CREATE TABLE accounts (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    email text COLLATE pg_catalog."C",
    password text COLLATE pg_catalog."C",
    external_id text COLLATE pg_catalog."C",
    trainee text COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    verified bigint NOT NULL,
    lang text NOT NULL COLLATE pg_catalog."C",
    epoch bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE answers (
    caller text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C",
    result text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL
);
CREATE TABLE api_keys (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revoked bigint NOT NULL
);
CREATE TABLE applications (
    lecture bigint NOT NULL,
    trainee text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    applied_at bigint NOT NULL
);
CREATE TABLE card_payments (
    id bigint NOT NULL,
    reference text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    reservation bigint,
    state text NOT NULL COLLATE pg_catalog."C",
    gateway_key text COLLATE pg_catalog."C",
    checkout_url text COLLATE pg_catalog."C",
    entry bigint,
    returned bigint NOT NULL,
    created_at bigint NOT NULL,
    due_at bigint,
    trouble text COLLATE pg_catalog."C",
    CONSTRAINT card_payments_check CHECK ((returned <= amount))
);
CREATE TABLE card_returns (
    id bigint NOT NULL,
    payment bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    reversal bigint,
    created_at bigint NOT NULL,
    due_at bigint,
    trouble text COLLATE pg_catalog."C"
);
CREATE TABLE changes (
    version bigint NOT NULL,
    batch_id bigint NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE concerts (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    artist text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    zone text NOT NULL COLLATE pg_catalog."C",
    published bigint NOT NULL,
    queue_opens_at bigint,
    sale_opens_at bigint,
    hold_seconds bigint NOT NULL,
    seats_per_buyer bigint NOT NULL,
    verified_email_only bigint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    refund_fees text NOT NULL COLLATE pg_catalog."C",
    seed text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE counters (
    name text NOT NULL COLLATE pg_catalog."C",
    last bigint NOT NULL
);
CREATE TABLE dates (
    id bigint NOT NULL,
    concert bigint NOT NULL,
    starts_at bigint NOT NULL,
    venue text NOT NULL COLLATE pg_catalog."C",
    sections text NOT NULL COLLATE pg_catalog."C",
    moved_at bigint,
    canceled_at bigint
);
CREATE TABLE deeds (
    id bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE employees (
    trainee text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    email text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    active bigint NOT NULL,
    epoch bigint NOT NULL
);
CREATE TABLE entries (
    id bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    balance_after bigint NOT NULL,
    at bigint NOT NULL,
    note text COLLATE pg_catalog."C",
    card bigint NOT NULL
);
CREATE TABLE handles (
    name text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE lecture_texts (
    lecture bigint NOT NULL,
    location text NOT NULL COLLATE pg_catalog."C",
    trainer text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE lectures (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    starts_at bigint NOT NULL,
    capacity bigint NOT NULL,
    taken bigint NOT NULL,
    recent text NOT NULL COLLATE pg_catalog."C",
    called_off bigint NOT NULL,
    CONSTRAINT lectures_check CHECK ((taken <= capacity))
);
CREATE TABLE letters (
    id bigint NOT NULL,
    recipient text NOT NULL COLLATE pg_catalog."C",
    topic text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    due_at bigint,
    attempts bigint NOT NULL,
    last_error text COLLATE pg_catalog."C",
    written_to text COLLATE pg_catalog."C"
);
CREATE TABLE links (
    digest text NOT NULL COLLATE pg_catalog."C",
    purpose text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    epoch bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE reservations (
    id bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    concert bigint NOT NULL,
    date bigint NOT NULL,
    seats text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    refund_fees text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    held_until bigint NOT NULL,
    payment bigint,
    first_ticket bigint,
    tickets_refunded bigint NOT NULL
);
CREATE TABLE sales (
    concert bigint NOT NULL,
    arrivals bigint NOT NULL,
    entrants bigint,
    paused bigint NOT NULL,
    notice text COLLATE pg_catalog."C",
    called bigint NOT NULL,
    called_through bigint NOT NULL,
    called_under bigint NOT NULL,
    pace text NOT NULL COLLATE pg_catalog."C",
    next_batch_at bigint NOT NULL,
    boarding bigint NOT NULL,
    revenue bigint NOT NULL
);
CREATE TABLE seats (
    date bigint NOT NULL,
    number bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    reservation bigint,
    account text COLLATE pg_catalog."C",
    held_until bigint
);
CREATE TABLE sessions (
    id bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    epoch bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE site (
    format bigint NOT NULL,
    demo bigint NOT NULL
);
CREATE TABLE tickets (
    id bigint NOT NULL,
    reservation bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    date bigint NOT NULL,
    seat bigint NOT NULL,
    price bigint NOT NULL,
    code text NOT NULL COLLATE pg_catalog."C",
    issued_at bigint NOT NULL,
    checked_in_at bigint,
    refund bigint
);
CREATE TABLE tokens (
    concert bigint NOT NULL,
    number bigint NOT NULL,
    secret bigint NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    stage text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    seen_at bigint NOT NULL,
    hold bigint,
    held_until bigint NOT NULL
);
CREATE TABLE voucher_batches (
    id bigint NOT NULL,
    label text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    issued bigint NOT NULL,
    redeemed bigint NOT NULL,
    revoked bigint NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE vouchers (
    digest text NOT NULL COLLATE pg_catalog."C",
    batch bigint NOT NULL,
    entry bigint
);
CREATE TABLE waiters (
    lecture bigint NOT NULL,
    trainee text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL
);
CREATE TABLE wallets (
    account text NOT NULL COLLATE pg_catalog."C",
    balance bigint NOT NULL,
    card bigint NOT NULL,
    CONSTRAINT wallets_balance_check CHECK ((balance >= 0)),
    CONSTRAINT wallets_card_check CHECK ((card >= 0))
);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'Sample guest', NULL, NULL, 'guest', '007', 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7325-9bef-02085a20f027', 'Sample mixed', NULL, NULL, 'mixed', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 'Sample agreed', NULL, NULL, 'agreed', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'Sample returning', NULL, NULL, 'returning', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-779a-86b9-443c16c08289', 'Sample holder', NULL, NULL, 'holder', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee', 'Sample waiting', NULL, NULL, 'waiting', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 'Sample confirming', NULL, NULL, 'confirming', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7902-a699-3065788a79b7', 'Sample stranded', NULL, NULL, 'stranded', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 'Sample canceled', NULL, NULL, 'canceled', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 'Sample crossed', NULL, NULL, 'crossed', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'Sample respent', NULL, NULL, 'respent', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d', 'Sample disputed', NULL, NULL, 'disputed', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 'Sample repaid', NULL, NULL, 'repaid', NULL, 'MEMBER', 1, 'KOREAN', 0, 1799084658075);
INSERT INTO accounts VALUES ('01a2e1cd-4de1-7495-8315-ece31d6a1f7f', '', NULL, NULL, NULL, NULL, 'MEMBER', 0, 'KOREAN', 1, 1799084658145);
INSERT INTO accounts VALUES ('01a2e1cd-4e0d-757e-8b4c-0d022fbcb802', '회원', 'member@example.org', '$argon2id$v=19$m=19456,t=2,p=1$aAY1lYUurosSYe73u+RwAQ$KIwkGruVHA/PZd3B5/UbyIM98gYphCHY3owUWv/O1+0', NULL, NULL, 'DOOR', 0, 'KOREAN', 0, 1799084658189);
INSERT INTO answers VALUES ('key 0', 'key-0', '4ddb0de483a15bd6eb4f301bd4ef5eed5f9798b3ed42fdf66fbef89cf3d86ab2', '{"concertId":1,"dates":[{"dateId":1},{"dateId":2}]}', 1799171058202);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-7902-a699-3065788a79b7', 'key-1', '39cf1cca6a73ca9b2164bfdead97cae1e13209eddc88777ef08c93ef751d9938', '{"amount":45000,"balance":45000}', 1799171058471);
INSERT INTO answers VALUES ('key 0', 'key-2', '486d4e94cfa0dc6f04ccfcfd58eb5aaf044b8b0bef32a75fe8da9231dfdfb59d', '{"userId":"01a2e1cd-4d9b-7c00-a72c-dad820a8690e","balance":20000}', 1799171058761);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-7325-9bef-02085a20f027', 'key-3', '356b36f0f9cf1bf5fdb46884cb18f09a9b17b6386bba0695afbdcc8071955b37', '{"value":{"amount":20000,"balance":20000},"fresh":true}', 1799171058791);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-7325-9bef-02085a20f027', 'key-4', '3add684e3bc3164a10a3c73c8e7201b93ce391d2f80bc6482dd7297e8afa6707', '{"value":{"paymentId":17,"reservationId":6,"amount":50000,"balance":10000,"paidAt":"2027-01-04T17:44:18.888Z","tickets":[{"ticketId":7,"seatNumber":6,"code":"7-JVES-ETV9-02N9-7RA5"}]},"fresh":true}', 1799171058888);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-7325-9bef-02085a20f027', 'key-5', 'd1a7a461b55ac78e7960fa97bf93370a1edf858cf2736518e7cff2665cffc33c', '[18]', 1799171058904);
INSERT INTO answers VALUES ('key 0', 'key-6', 'a68405109d333923dc993704a14062dfe77997f44dc2e64e65c883d20152bb85', '{"ticketId":7,"name":"Sample mixed","place":{"number":6,"section":"VIP","row":2,"seat":1,"price":50000},"checkedInAt":"2027-01-04T17:44:18.935Z"}', 1799171058935);
INSERT INTO answers VALUES ('key 0', 'key-7', 'bb183b9690157054bb447720cea573acb3b56b2a5ee3a4a23c39778a6c449049', '{"paymentId":25,"reservationId":9,"amount":0,"balance":0,"paidAt":"2027-01-04T17:44:19.244Z","tickets":[{"ticketId":10,"seatNumber":2,"code":"10-8M37-EW2H-ZD90-DGY9"},{"ticketId":11,"seatNumber":10,"code":"11-N94T-1E2A-3QQY-7FPV"}]}', 1799171059244);
INSERT INTO answers VALUES ('key 0', 'key-8', '5053072458b4a149c016f95c0c763dcd179122d7d029ecdd09bd4c473daa3d05', '{"userId":"01a2e1cd-4de1-7495-8315-ece31d6a1f7f","balance":500}', 1799171059321);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 'key-9', 'c4de8fabd8edb1c5c9024af8d10ae43825a326964a0b5d673e3460746c8d4f4f', '{"value":{"key":11,"reservationId":11,"userId":"01a2e1cd-4d9b-755e-8515-4e1c43ab7296","concertId":1,"dateId":1,"event":{"name":"겨울 등대 #1","artist":"The Tide Tables","venue":"Harbour Hall","startsAt":"2027-02-03T17:44:18Z","zoneId":"Asia/Seoul","moved":false,"canceled":false},"seatNumbers":[11],"seats":[{"number":11,"section":"2층","row":1,"seat":1,"price":20000}],"amount":20000,"status":"PENDING_PAYMENT","state":"HELD","holdExpiresAt":"2027-01-04T17:54:19.725Z","tickets":[]},"fresh":true}', 1799171059725);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 'key-10', '637a24617f62dbab94ff95c1f320ab8ce0334ddcf05f4737d9e480d753dc2450', '13', 1799171059764);
INSERT INTO answers VALUES ('01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee', 'key-11', 'd1f6969b63eabb1ef74dae92b4e8b5f3d051e8b734d093863c7105bb6e2e75de', '{"value":[1,13,783658436505301202,"01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee","WAITING",1799084659884,1799086459884,0,null,0],"fresh":true}', 1799171059884);
INSERT INTO api_keys VALUES (1, 'Door: west', 'DOOR', 'c24f467b18cf57b05b48a345043fcab4b16e32407e4507020eb7ad08dbc4d956', 1799084659404, 1);
INSERT INTO applications VALUES (1, '007', 1, 1799084659464);
INSERT INTO applications VALUES (1, '008', 2, 1799084659477);
INSERT INTO card_payments VALUES (7, '7-ad7171766cbab45c6045f53084440a07', '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 8000, NULL, 'PAID', '32753bfc-fcb7-4dc6-8429-5a43c9ee5768', NULL, 21, 0, 1799084658968, NULL, NULL);
INSERT INTO card_payments VALUES (8, '8-a5ee86621894ad6698dba3b3521eaa3d', '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 20000, 7, 'PAID', '5594a921-c9af-4df7-9425-d5dc81e95978', NULL, 19, 8000, 1799084659002, NULL, NULL);
INSERT INTO card_payments VALUES (1, '1-521dd73c45f11abdd4ba681d8dd7f3c5', '01a2e1cd-4d9b-779a-86b9-443c16c08289', 100000, 1, 'PAID', '52c0408a-f86d-4ae1-ac7b-d66fd535a310', NULL, 1, 0, 1799084658264, NULL, NULL);
INSERT INTO card_payments VALUES (2, '2-e62575dd42941f9e81b5204045fa10ba', '01a2e1cd-4d9b-7902-a699-3065788a79b7', 50000, 2, 'PAID', 'd145e9fe-db92-428a-9344-3a8149b40bd3', NULL, 3, 0, 1799084658404, NULL, NULL);
INSERT INTO card_payments VALUES (9, '9-9801e040be019c4827f638eebc02f9f6', '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 50000, 8, 'PAID', '2dda0904-5a02-4d2b-9229-1398d4fc787d', NULL, 23, 0, 1799084659174, NULL, NULL);
INSERT INTO card_payments VALUES (3, '3-4845d439470dd1853ae330d80db0388b', '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 50000, 3, 'PAID', 'c58191df-02f5-40b5-bdba-9ee2c3467694', NULL, 6, 0, 1799084658521, NULL, NULL);
INSERT INTO card_payments VALUES (4, '4-8cf0f4d36f96b41b15ee012d055480f6', '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 5000, 4, 'PAID', '1642e7c1-54f2-44b7-9b95-d760442be38f', NULL, 9, 0, 1799084658625, NULL, NULL);
INSERT INTO card_payments VALUES (5, '5-c429d9528656d38fbaf23ecfb6e4ef17', '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 50000, 5, 'PAID', '9bedadfc-9863-4439-9a89-42a871f0c71e', NULL, 11, 0, 1799084658695, NULL, NULL);
INSERT INTO card_payments VALUES (6, '6-4f217dc95cfca56b25e5c537d055add1', '01a2e1cd-4d9b-7325-9bef-02085a20f027', 40000, NULL, 'PAID', '663fa774-3528-4f9c-85ae-9372b49d371a', NULL, 16, 10000, 1799084658827, NULL, NULL);
INSERT INTO card_payments VALUES (10, '10-229532bd5c0229e9460fbc620928b58a', '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 9000, NULL, 'PAID', '2705a1fd-8dd0-4494-8264-5ac210dbe187', NULL, 32, 9000, 1799084659531, NULL, NULL);
INSERT INTO card_payments VALUES (11, '11-0b293dd0f6a4f2ac8b0d75a5ec4ee2ac', '01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d', 5000, NULL, 'DISPUTED', '5448e63c-9bc4-4d56-bef2-2dc1ecd8c298', NULL, NULL, 0, 1799084659670, NULL, '4999 KRW (11-0b293dd0f6a4f2ac8b0d75a5ec4ee2ac)');
INSERT INTO card_payments VALUES (12, '12-9e784cf490259908f59af45274018d2c', '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 20000, 11, 'OPEN', '752864ce-a3dc-4c8e-9e53-296bb5246cb2', 'http://127.0.0.1:44563/v1/payments/752864ce-a3dc-4c8e-9e53-296bb5246cb2/checkout', NULL, 0, 1799084659737, 1799084689737, NULL);
INSERT INTO card_payments VALUES (13, '13-ec61964e39a3bbd38993774d53dc2b70', '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 20000, 11, 'OPEN', '577ea0e4-a2bf-4497-bb16-20f74cb0f838', 'http://127.0.0.1:44563/v1/payments/577ea0e4-a2bf-4497-bb16-20f74cb0f838/checkout', NULL, 0, 1799084659764, 1799084689764, NULL);
INSERT INTO card_payments VALUES (14, '14-a5a017349bbaa48b89cb4508e2de916b', '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 50000, 12, 'CONFIRMING', '3813d709-afaa-4ab3-aaeb-92d9db54fbcb', 'http://127.0.0.1:44563/v1/payments/3813d709-afaa-4ab3-aaeb-92d9db54fbcb/checkout', NULL, 0, 1799084659817, 1799084689817, 'FAILED_INTERNAL_SYSTEM_PROCESSING');
INSERT INTO card_returns VALUES (18, 6, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 10000, 'SENT', NULL, 1799084658904, NULL, NULL);
INSERT INTO card_returns VALUES (22, 8, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 8000, 'SENT', NULL, 1799084659115, NULL, NULL);
INSERT INTO card_returns VALUES (33, 10, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 9000, 'REFUSED', 34, 1799084659584, NULL, 'NOT_CANCELABLE_PAYMENT');
INSERT INTO card_returns VALUES (35, 10, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 9000, 'SENDING', NULL, 1799084659618, 1799084689618, 'error sending request');
INSERT INTO changes VALUES (0, 0, 0, '[]');
INSERT INTO changes VALUES (1, 2176914164394805772, 1799084658034, '[]');
INSERT INTO changes VALUES (2, -2319966429404242242, 1799084658075, '[{"table":"counters","updated":[["DEED",1],["SESSION",13]]},{"table":"accounts"},{"table":"sessions"}]');
INSERT INTO changes VALUES (3, 3923667643082511199, 1799084658145, '[{"table":"counters","updated":[["LETTER",1],["SESSION",14]]},{"table":"accounts"},{"table":"sessions"}]');
INSERT INTO changes VALUES (4, 4728942590314443486, 1799084658189, '[{"table":"counters","updated":[["LETTER",2],["SESSION",15]]},{"table":"accounts"},{"table":"sessions"}]');
INSERT INTO changes VALUES (5, -3116544255452713879, 1799084658202, '[{"table":"counters","updated":[["CONCERT",1],["DATE",2],["DEED",2]]},{"table":"concerts","inserted":[[1,"겨울 등대 #1","The Tide Tables","","Asia/Seoul",true,null,null,300,4,false,{"mode":"COUNTER","activeLimit":20,"tokenSeconds":1800,"idleSeconds":180,"batchSize":100,"batchSeconds":5,"earlyArrivals":"IN_ORDER"},[{"withinDays":60,"percent":10}],"322a7c3585af9b82a323fa5e755baf31",1799084658202]]},{"table":"dates","inserted":[[1,1,1801676658000,"Harbour Hall",[{"name":"VIP","rows":2,"seatsPerRow":5,"price":50000},{"name":"2층","rows":3,"seatsPerRow":4,"price":20000}],null,null],[2,1,1801763058000,"Harbour Hall",[{"name":"A","rows":5,"seatsPerRow":10,"price":50000}],null,null]]},{"table":"sales","inserted":[[1,0,null,false,null,0,0,0,[],0,0,0]]}]');
INSERT INTO changes VALUES (6, 4299105801103044261, 1799084658219, '[{"table":"counters","updated":[["DATE",3],["DEED",3]]},{"table":"dates","inserted":[[3,1,1801849458000,"Annex",[{"name":"A","rows":2,"seatsPerRow":5,"price":1000}],null,null]]}]');
INSERT INTO changes VALUES (7, -2161666942072016049, 1799084658245, '[{"table":"sales","updated":[[1,1,null,false,null,1,1,20,[],0,0,0]]},{"table":"tokens","inserted":[[1,1,610845606286418084,"01a2e1cd-4d9b-779a-86b9-443c16c08289","ACTIVE",1799084658245,1799086458245,1799084658245,null,0]]}]');
INSERT INTO changes VALUES (8, -4685013694342727868, 1799084658253, '[{"table":"counters","updated":[["RESERVATION",1]]},{"table":"tokens","updated":[[1,1,610845606286418084,"01a2e1cd-4d9b-779a-86b9-443c16c08289","ACTIVE",1799084658245,1799086458245,1799084658253,1,1799084958253]]},{"table":"seats","updated":[[1,1,"HELD",1,"01a2e1cd-4d9b-779a-86b9-443c16c08289",1799084958253],[1,2,"HELD",1,"01a2e1cd-4d9b-779a-86b9-443c16c08289",1799084958253]]}]');
INSERT INTO changes VALUES (9, -1139945292558914807, 1799084658264, '[{"table":"counters","updated":[["CARD_PAYMENT",1]]}]');
INSERT INTO changes VALUES (10, -7471547560668703780, 1799084658293, '[]');
INSERT INTO changes VALUES (11, -9049959296357285533, 1799084658316, '[]');
INSERT INTO changes VALUES (12, 2995574589324496383, 1799084658330, '[{"table":"counters","updated":[["ENTRY",2],["LETTER",3],["TICKET",2]]},{"table":"sales","updated":[[1,1,null,false,null,1,1,20,[],0,0,100000]]},{"table":"tokens","gone":[[1,1]]},{"table":"seats","updated":[[1,1,"SOLD",1,"01a2e1cd-4d9b-779a-86b9-443c16c08289",null],[1,2,"SOLD",1,"01a2e1cd-4d9b-779a-86b9-443c16c08289",null]]}]');
INSERT INTO changes VALUES (13, 7825144970723108592, 1799084658377, '[{"table":"sales","updated":[[1,2,null,false,null,2,2,20,[],0,0,100000]]},{"table":"tokens","inserted":[[1,2,1702757809624169687,"01a2e1cd-4d9b-7902-a699-3065788a79b7","ACTIVE",1799084658377,1799086458377,1799084658377,null,0]]}]');
INSERT INTO changes VALUES (14, -6405758762707553966, 1799084658392, '[{"table":"counters","updated":[["RESERVATION",2]]},{"table":"tokens","updated":[[1,2,1702757809624169687,"01a2e1cd-4d9b-7902-a699-3065788a79b7","ACTIVE",1799084658377,1799086458377,1799084658392,2,1799084958392]]},{"table":"seats","updated":[[1,3,"HELD",2,"01a2e1cd-4d9b-7902-a699-3065788a79b7",1799084958392]]}]');
INSERT INTO changes VALUES (15, -3916425481986859746, 1799084658404, '[{"table":"counters","updated":[["CARD_PAYMENT",2]]}]');
INSERT INTO changes VALUES (16, -4970894404525692242, 1799084658421, '[]');
INSERT INTO changes VALUES (17, 7868112332389438130, 1799084658437, '[]');
INSERT INTO changes VALUES (18, 4771897021197218178, 1799084658448, '[{"table":"counters","updated":[["ENTRY",4],["LETTER",4],["TICKET",3]]},{"table":"sales","updated":[[1,2,null,false,null,2,2,20,[],0,0,150000]]},{"table":"tokens","gone":[[1,2]]},{"table":"seats","updated":[[1,3,"SOLD",2,"01a2e1cd-4d9b-7902-a699-3065788a79b7",null]]}]');
INSERT INTO changes VALUES (19, -2407756127882544407, 1799084658471, '[{"table":"counters","updated":[["ENTRY",5]]},{"table":"sales","updated":[[1,2,null,false,null,2,2,20,[],0,0,105000]]},{"table":"seats","gone":[[1,3]]}]');
INSERT INTO changes VALUES (20, 3651579850654681930, 1799084658499, '[{"table":"sales","updated":[[1,3,null,false,null,3,3,20,[],0,0,105000]]},{"table":"tokens","inserted":[[1,3,2374274203929128991,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29","ACTIVE",1799084658499,1799086458499,1799084658499,null,0]]}]');
INSERT INTO changes VALUES (21, 8302700032246370201, 1799084658510, '[{"table":"counters","updated":[["RESERVATION",3]]},{"table":"tokens","updated":[[1,3,2374274203929128991,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29","ACTIVE",1799084658499,1799086458499,1799084658510,3,1799084958510]]},{"table":"seats","updated":[[1,3,"HELD",3,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29",1799084958510]]}]');
INSERT INTO changes VALUES (22, 8168967647216874108, 1799084658521, '[{"table":"counters","updated":[["CARD_PAYMENT",3]]}]');
INSERT INTO changes VALUES (23, -680123014089019670, 1799084658541, '[]');
INSERT INTO changes VALUES (24, -4643719631690286640, 1799084658558, '[]');
INSERT INTO changes VALUES (25, 3023418406415970173, 1799084658568, '[{"table":"counters","updated":[["ENTRY",7],["LETTER",5],["TICKET",4]]},{"table":"sales","updated":[[1,3,null,false,null,3,3,20,[],0,0,155000]]},{"table":"tokens","gone":[[1,3]]},{"table":"seats","updated":[[1,3,"SOLD",3,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29",null]]}]');
INSERT INTO changes VALUES (26, 1124350841130002662, 1799084658588, '[{"table":"counters","updated":[["ENTRY",8]]},{"table":"sales","updated":[[1,3,null,false,null,3,3,20,[],0,0,110000]]},{"table":"seats","gone":[[1,3]]}]');
INSERT INTO changes VALUES (27, 5956220337509416574, 1799084658601, '[{"table":"sales","updated":[[1,4,null,false,null,4,4,20,[],0,0,110000]]},{"table":"tokens","inserted":[[1,4,3511068740981200604,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29","ACTIVE",1799084658601,1799086458601,1799084658601,null,0]]}]');
INSERT INTO changes VALUES (28, -1483240795550203905, 1799084658612, '[{"table":"counters","updated":[["RESERVATION",4]]},{"table":"tokens","updated":[[1,4,3511068740981200604,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29","ACTIVE",1799084658601,1799086458601,1799084658612,4,1799084958612]]},{"table":"seats","updated":[[1,4,"HELD",4,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29",1799084958612]]}]');
INSERT INTO changes VALUES (29, 8488824601418453226, 1799084658625, '[{"table":"counters","updated":[["CARD_PAYMENT",4]]}]');
INSERT INTO changes VALUES (30, -3044010377022521175, 1799084658632, '[]');
INSERT INTO changes VALUES (31, -8927341560931729021, 1799084658640, '[]');
INSERT INTO changes VALUES (32, -8352648360280607482, 1799084658646, '[{"table":"counters","updated":[["ENTRY",10],["LETTER",6],["TICKET",5]]},{"table":"sales","updated":[[1,4,null,false,null,4,4,20,[],0,0,160000]]},{"table":"tokens","gone":[[1,4]]},{"table":"seats","updated":[[1,4,"SOLD",4,"01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29",null]]}]');
INSERT INTO changes VALUES (33, -30123236348343726, 1799084658673, '[{"table":"sales","updated":[[1,5,null,false,null,5,5,20,[],0,0,160000]]},{"table":"tokens","inserted":[[1,5,653771441078805208,"01a2e1cd-4d9b-7c00-a72c-dad820a8690e","ACTIVE",1799084658673,1799086458673,1799084658673,null,0]]}]');
INSERT INTO changes VALUES (34, 7960799137091843328, 1799084658679, '[{"table":"counters","updated":[["RESERVATION",5]]},{"table":"tokens","updated":[[1,5,653771441078805208,"01a2e1cd-4d9b-7c00-a72c-dad820a8690e","ACTIVE",1799084658673,1799086458673,1799084658679,5,1799084958679]]},{"table":"seats","updated":[[1,5,"HELD",5,"01a2e1cd-4d9b-7c00-a72c-dad820a8690e",1799084958679]]}]');
INSERT INTO changes VALUES (35, 3269025754384724466, 1799084658695, '[{"table":"counters","updated":[["CARD_PAYMENT",5]]}]');
INSERT INTO changes VALUES (36, 2183963880629242390, 1799084658704, '[]');
INSERT INTO changes VALUES (37, -9075964909510174653, 1799084658718, '[]');
INSERT INTO changes VALUES (87, -2496408815336295528, 1799084659370, '[{"table":"counters","updated":[["DEED",18]]},{"table":"accounts","gone":["01a2e1cd-4e0d-757e-8b4c-0d022fbcb802"]}]');
INSERT INTO changes VALUES (38, -7080069418224335935, 1799084658728, '[{"table":"counters","updated":[["ENTRY",12],["LETTER",7],["TICKET",6]]},{"table":"sales","updated":[[1,5,null,false,null,5,5,20,[],0,0,210000]]},{"table":"tokens","gone":[[1,5]]},{"table":"seats","updated":[[1,5,"SOLD",5,"01a2e1cd-4d9b-7c00-a72c-dad820a8690e",null]]}]');
INSERT INTO changes VALUES (39, 8103498838897358280, 1799084658747, '[{"table":"counters","updated":[["DEED",4],["ENTRY",13]]},{"table":"sales","updated":[[1,5,null,false,null,5,5,20,[],0,0,160000]]},{"table":"seats","gone":[[1,5]]}]');
INSERT INTO changes VALUES (40, -8114543383767876335, 1799084658761, '[{"table":"counters","updated":[["DEED",5],["ENTRY",14]]}]');
INSERT INTO changes VALUES (41, -5969833072954245240, 1799084658772, '[{"table":"counters","updated":[["DEED",6],["VOUCHER_BATCH",1]]}]');
INSERT INTO changes VALUES (42, -2875056789244289833, 1799084658791, '[{"table":"counters","updated":[["ENTRY",15]]}]');
INSERT INTO changes VALUES (43, -1731514708696548520, 1799084658805, '[{"table":"counters","updated":[["DEED",7]]}]');
INSERT INTO changes VALUES (44, -4065117804737813852, 1799084658819, '[{"table":"sales","updated":[[1,6,null,false,null,6,6,20,[],0,0,160000]]},{"table":"tokens","inserted":[[1,6,731716120962146701,"01a2e1cd-4d9b-7325-9bef-02085a20f027","ACTIVE",1799084658819,1799086458819,1799084658819,null,0]]}]');
INSERT INTO changes VALUES (45, -5986878112672199874, 1799084658827, '[{"table":"counters","updated":[["CARD_PAYMENT",6]]}]');
INSERT INTO changes VALUES (46, -8380827065096070754, 1799084658843, '[]');
INSERT INTO changes VALUES (47, 3566933129555986540, 1799084658854, '[]');
INSERT INTO changes VALUES (48, 3997444091219034517, 1799084658862, '[{"table":"counters","updated":[["ENTRY",16]]}]');
INSERT INTO changes VALUES (49, 5653309678282532220, 1799084658880, '[{"table":"counters","updated":[["RESERVATION",6]]},{"table":"tokens","updated":[[1,6,731716120962146701,"01a2e1cd-4d9b-7325-9bef-02085a20f027","ACTIVE",1799084658819,1799086458819,1799084658880,6,1799084958880]]},{"table":"seats","updated":[[1,6,"HELD",6,"01a2e1cd-4d9b-7325-9bef-02085a20f027",1799084958880]]}]');
INSERT INTO changes VALUES (50, 8520884074179421124, 1799084658888, '[{"table":"counters","updated":[["ENTRY",17],["LETTER",8],["TICKET",7]]},{"table":"sales","updated":[[1,6,null,false,null,6,6,20,[],0,0,210000]]},{"table":"tokens","gone":[[1,6]]},{"table":"seats","updated":[[1,6,"SOLD",6,"01a2e1cd-4d9b-7325-9bef-02085a20f027",null]]}]');
INSERT INTO changes VALUES (51, -3300542172018351833, 1799084658904, '[{"table":"counters","updated":[["ENTRY",18]]}]');
INSERT INTO changes VALUES (52, -949674496397547479, 1799084658924, '[]');
INSERT INTO changes VALUES (53, 2128507827492310360, 1799084658935, '[]');
INSERT INTO changes VALUES (54, -2584731303178689562, 1799084658943, '[{"table":"counters","updated":[["DEED",8]]}]');
INSERT INTO changes VALUES (55, 4200735295192115344, 1799084658961, '[{"table":"sales","updated":[[1,7,null,false,null,7,7,20,[],0,0,210000]]},{"table":"tokens","inserted":[[1,7,273424959103674929,"01a2e1cd-4d9b-7a4f-9509-72568cabea5b","ACTIVE",1799084658961,1799086458961,1799084658961,null,0]]}]');
INSERT INTO changes VALUES (56, 4677513232706151532, 1799084658968, '[{"table":"counters","updated":[["CARD_PAYMENT",7]]}]');
INSERT INTO changes VALUES (57, 798372474917236619, 1799084658975, '[]');
INSERT INTO changes VALUES (58, -4950352792622615560, 1799084658985, '[{"table":"counters","updated":[["RESERVATION",7]]},{"table":"tokens","updated":[[1,7,273424959103674929,"01a2e1cd-4d9b-7a4f-9509-72568cabea5b","ACTIVE",1799084658961,1799086458961,1799084658985,7,1799084958985]]},{"table":"seats","updated":[[1,13,"HELD",7,"01a2e1cd-4d9b-7a4f-9509-72568cabea5b",1799084958985]]}]');
INSERT INTO changes VALUES (59, -395919898706749381, 1799084659002, '[{"table":"counters","updated":[["CARD_PAYMENT",8]]}]');
INSERT INTO changes VALUES (60, -243180331465414869, 1799084659012, '[]');
INSERT INTO changes VALUES (61, -8201709161009804154, 1799084659028, '[]');
INSERT INTO changes VALUES (62, -8793557819145418827, 1799084659038, '[]');
INSERT INTO changes VALUES (63, -2026806956102373412, 1799084659047, '[{"table":"counters","updated":[["ENTRY",20],["LETTER",9],["TICKET",8]]},{"table":"sales","updated":[[1,7,null,false,null,7,7,20,[],0,0,230000]]},{"table":"tokens","gone":[[1,7]]},{"table":"seats","updated":[[1,13,"SOLD",7,"01a2e1cd-4d9b-7a4f-9509-72568cabea5b",null]]}]');
INSERT INTO changes VALUES (64, 3899921629805066058, 1799084659066, '[]');
INSERT INTO changes VALUES (65, -8489734123738588664, 1799084659082, '[]');
INSERT INTO changes VALUES (66, 1142697375102336491, 1799084659091, '[]');
INSERT INTO changes VALUES (67, -1168157544770202963, 1799084659098, '[{"table":"counters","updated":[["ENTRY",21]]}]');
INSERT INTO changes VALUES (68, -926778815263147122, 1799084659105, '[]');
INSERT INTO changes VALUES (69, 5795468197828926907, 1799084659115, '[{"table":"counters","updated":[["ENTRY",22]]}]');
INSERT INTO changes VALUES (70, -3391452032480371583, 1799084659135, '[]');
INSERT INTO changes VALUES (71, 2860280436138330461, 1799084659152, '[{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,230000]]},{"table":"tokens","inserted":[[1,8,2517363084628183032,"01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808","ACTIVE",1799084659152,1799086459152,1799084659152,null,0]]}]');
INSERT INTO changes VALUES (72, -2932740906962559270, 1799084659160, '[{"table":"counters","updated":[["RESERVATION",8]]},{"table":"tokens","updated":[[1,8,2517363084628183032,"01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808","ACTIVE",1799084659152,1799086459152,1799084659160,8,1799084959160]]},{"table":"seats","updated":[[2,1,"HELD",8,"01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808",1799084959160]]}]');
INSERT INTO changes VALUES (73, 6476382933461221480, 1799084659174, '[{"table":"counters","updated":[["CARD_PAYMENT",9]]}]');
INSERT INTO changes VALUES (74, 961338409077102756, 1799084659183, '[]');
INSERT INTO changes VALUES (75, -8925384145846337942, 1799084659199, '[]');
INSERT INTO changes VALUES (76, -7739778878594400330, 1799084659207, '[{"table":"counters","updated":[["ENTRY",24],["LETTER",10],["TICKET",9]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,280000]]},{"table":"tokens","gone":[[1,8]]},{"table":"seats","updated":[[2,1,"SOLD",8,"01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808",null]]}]');
INSERT INTO changes VALUES (77, -70428706778712794, 1799084659233, '[{"table":"counters","updated":[["DEED",9],["LETTER",11]]},{"table":"dates","updated":[[2,1,1801763058000,"Harbour Hall",[{"name":"A","rows":5,"seatsPerRow":10,"price":50000}],null,1799084659233]]}]');
INSERT INTO changes VALUES (78, 9147957956309204716, 1799084659244, '[{"table":"counters","updated":[["DEED",10],["ENTRY",25],["LETTER",12],["RESERVATION",9],["TICKET",11]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,280000]]},{"table":"seats","updated":[[3,2,"SOLD",9,"01a2e1cd-4d9b-7064-9d30-deb58e53e10d",null],[3,10,"SOLD",9,"01a2e1cd-4d9b-7064-9d30-deb58e53e10d",null]]}]');
INSERT INTO changes VALUES (79, -3150625880507048312, 1799084659256, '[{"table":"counters","updated":[["DEED",11],["ENTRY",26]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,280000]]},{"table":"seats","gone":[[3,2]]}]');
INSERT INTO changes VALUES (80, -4693127234146135738, 1799084659266, '[{"table":"counters","updated":[["DEED",12],["ENTRY",27]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,280000]]},{"table":"seats","gone":[[3,10]]}]');
INSERT INTO changes VALUES (81, -3106863425963620627, 1799084659274, '[{"table":"counters","updated":[["ENTRY",28]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,230000]]},{"table":"seats","gone":[[2,1]]}]');
INSERT INTO changes VALUES (82, -3872366999261295499, 1799084659291, '[{"table":"counters","updated":[["DEED",13]]},{"table":"dates","updated":[[3,1,1801849458000,"Annex",[{"name":"A","rows":1,"seatsPerRow":5,"price":1000}],null,null]]}]');
INSERT INTO changes VALUES (83, 1420738484533088566, 1799084659298, '[{"table":"counters","updated":[["DEED",14],["ENTRY",29],["LETTER",13],["RESERVATION",10],["TICKET",12]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,230000]]},{"table":"seats","updated":[[1,22,"SOLD",10,"01a2e1cd-4d9b-7064-9d30-deb58e53e10d",null]]}]');
INSERT INTO changes VALUES (84, 888772345398458680, 1799084659321, '[{"table":"counters","updated":[["DEED",15],["ENTRY",30]]}]');
INSERT INTO changes VALUES (85, 544328490315579826, 1799084659337, '[{"table":"counters","updated":[["DEED",16],["ENTRY",31]]}]');
INSERT INTO changes VALUES (86, 1820738220659123006, 1799084659357, '[{"table":"counters","updated":[["DEED",17]]},{"table":"accounts","gone":["01a2e1cd-4de1-7495-8315-ece31d6a1f7f"]}]');
INSERT INTO changes VALUES (88, -7752738103596721736, 1799084659389, '[{"table":"counters","updated":[["DEED",19]]}]');
INSERT INTO changes VALUES (89, -1231546241422142964, 1799084659404, '[{"table":"counters","updated":[["DEED",20],["KEY",1]]},{"table":"api_keys","inserted":[[1,"Door: west","DOOR","c24f467b18cf57b05b48a345043fcab4b16e32407e4507020eb7ad08dbc4d956",1799084659404,false]]}]');
INSERT INTO changes VALUES (90, -8593288739063682496, 1799084659420, '[{"table":"counters","updated":[["DEED",21]]},{"table":"api_keys","updated":[[1,"Door: west","DOOR","c24f467b18cf57b05b48a345043fcab4b16e32407e4507020eb7ad08dbc4d956",1799084659404,true]]}]');
INSERT INTO changes VALUES (91, -8385827091109612567, 1799084659433, '[{"table":"counters","updated":[["DEED",22]]},{"table":"concerts","updated":[[1,"겨울 등대 #1","The Tide Tables","","Asia/Seoul",true,null,null,600,4,false,{"mode":"COUNTER","activeLimit":20,"tokenSeconds":1800,"idleSeconds":180,"batchSize":100,"batchSeconds":5,"earlyArrivals":"IN_ORDER"},[{"withinDays":60,"percent":10}],"322a7c3585af9b82a323fa5e755baf31",1799084658202]]},{"table":"sales","updated":[[1,8,null,false,null,8,8,20,[],0,0,230000]]}]');
INSERT INTO changes VALUES (92, 8603634062086709489, 1799084659449, '[{"table":"counters","updated":[["DEED",23],["LECTURE",1]]},{"table":"lectures","inserted":[[1,"Reading an index",1799257459000,2,0,[],false]]}]');
INSERT INTO changes VALUES (93, -669894569644266358, 1799084659464, '[{"table":"counters","updated":[["APPLICATION",1]]},{"table":"lectures","updated":[[1,"Reading an index",1799257459000,2,1,[[1799074800000,1]],false]]}]');
INSERT INTO changes VALUES (94, 6075899399053837707, 1799084659477, '[{"table":"counters","updated":[["APPLICATION",2]]},{"table":"lectures","updated":[[1,"Reading an index",1799257459000,2,2,[[1799074800000,2]],false]]}]');
INSERT INTO changes VALUES (95, 2960050559459227120, 1799084659485, '[{"table":"counters","updated":[["WAITER",1]]},{"table":"waiters","updated":[[1,"009",1]]}]');
INSERT INTO changes VALUES (96, -1472483222673572724, 1799084659497, '[{"table":"counters","updated":[["DEED",24],["LETTER",14]]},{"table":"lectures","updated":[[1,"Reading an index",1799257459000,2,2,[[1799074800000,2]],false]]}]');
INSERT INTO changes VALUES (97, 6568071789597440288, 1799084659519, '[{"table":"sales","updated":[[1,9,null,false,null,9,9,20,[],0,0,230000]]},{"table":"tokens","inserted":[[1,9,593717106902601734,"01a2e1cd-4d9b-7646-830f-cec52b0df0b0","ACTIVE",1799084659519,1799086459519,1799084659519,null,0]]}]');
INSERT INTO changes VALUES (98, 739400865039514497, 1799084659531, '[{"table":"counters","updated":[["CARD_PAYMENT",10]]}]');
INSERT INTO changes VALUES (99, -4164872577708944367, 1799084659542, '[]');
INSERT INTO changes VALUES (100, -2028289093505091255, 1799084659555, '[]');
INSERT INTO changes VALUES (101, -4365314312000361060, 1799084659564, '[{"table":"counters","updated":[["ENTRY",32]]}]');
INSERT INTO changes VALUES (102, -1067173162636944809, 1799084659584, '[{"table":"counters","updated":[["ENTRY",33]]}]');
INSERT INTO changes VALUES (103, 5362634112318637824, 1799084659601, '[{"table":"counters","updated":[["ENTRY",34]]}]');
INSERT INTO changes VALUES (104, -4276962588757289209, 1799084659618, '[{"table":"counters","updated":[["ENTRY",35]]}]');
INSERT INTO changes VALUES (105, -1566903979222134474, 1799084659638, '[]');
INSERT INTO changes VALUES (106, 2945200922263143154, 1799084659658, '[{"table":"sales","updated":[[1,10,null,false,null,10,10,20,[],0,0,230000]]},{"table":"tokens","inserted":[[1,10,4578988496833860129,"01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d","ACTIVE",1799084659658,1799086459658,1799084659658,null,0]]}]');
INSERT INTO changes VALUES (107, 9000738750893281541, 1799084659670, '[{"table":"counters","updated":[["CARD_PAYMENT",11]]}]');
INSERT INTO changes VALUES (108, -2856332830634410729, 1799084659682, '[]');
INSERT INTO changes VALUES (109, -8949044228381898258, 1799084659696, '[]');
INSERT INTO changes VALUES (110, -8341423788177134032, 1799084659703, '[]');
INSERT INTO changes VALUES (111, -4737857808153012906, 1799084659714, '[{"table":"sales","updated":[[1,11,null,false,null,11,11,20,[],0,0,230000]]},{"table":"tokens","inserted":[[1,11,3701893260787955009,"01a2e1cd-4d9b-755e-8515-4e1c43ab7296","ACTIVE",1799084659714,1799086459714,1799084659714,null,0]]}]');
INSERT INTO changes VALUES (112, 6603151755004117694, 1799084659725, '[{"table":"counters","updated":[["RESERVATION",11]]},{"table":"tokens","updated":[[1,11,3701893260787955009,"01a2e1cd-4d9b-755e-8515-4e1c43ab7296","ACTIVE",1799084659714,1799086459714,1799084659725,11,1799085259725]]},{"table":"seats","updated":[[1,11,"HELD",11,"01a2e1cd-4d9b-755e-8515-4e1c43ab7296",1799085259725]]}]');
INSERT INTO changes VALUES (113, 3080614410645333977, 1799084659737, '[{"table":"counters","updated":[["CARD_PAYMENT",12]]}]');
INSERT INTO changes VALUES (114, -5328646419704371154, 1799084659754, '[]');
INSERT INTO changes VALUES (115, 5574340750355243543, 1799084659764, '[{"table":"counters","updated":[["CARD_PAYMENT",13]]}]');
INSERT INTO changes VALUES (116, -8482025451923992752, 1799084659776, '[]');
INSERT INTO changes VALUES (117, 1725041683837801928, 1799084659793, '[{"table":"sales","updated":[[1,12,null,false,null,12,12,20,[],0,0,230000]]},{"table":"tokens","inserted":[[1,12,1954491639528080799,"01a2e1cd-4d9b-78d8-aa78-f59e144f2f16","ACTIVE",1799084659793,1799086459793,1799084659793,null,0]]}]');
INSERT INTO changes VALUES (118, -7056878171506378343, 1799084659809, '[{"table":"counters","updated":[["RESERVATION",12]]},{"table":"tokens","updated":[[1,12,1954491639528080799,"01a2e1cd-4d9b-78d8-aa78-f59e144f2f16","ACTIVE",1799084659793,1799086459793,1799084659809,12,1799085259809]]},{"table":"seats","updated":[[1,7,"HELD",12,"01a2e1cd-4d9b-78d8-aa78-f59e144f2f16",1799085259809]]}]');
INSERT INTO changes VALUES (119, 984042118481177258, 1799084659817, '[{"table":"counters","updated":[["CARD_PAYMENT",14]]}]');
INSERT INTO changes VALUES (120, 1959228074959418971, 1799084659829, '[]');
INSERT INTO changes VALUES (121, 1573091072007857286, 1799084659851, '[]');
INSERT INTO changes VALUES (122, -8887810746499559040, 1799084659864, '[]');
INSERT INTO changes VALUES (123, -3335035658044324584, 1799084659872, '[{"table":"counters","updated":[["DEED",25]]},{"table":"concerts","updated":[[1,"겨울 등대 #1","The Tide Tables","","Asia/Seoul",true,null,null,600,4,false,{"mode":"COUNTER","activeLimit":1,"tokenSeconds":1800,"idleSeconds":180,"batchSize":100,"batchSeconds":5,"earlyArrivals":"IN_ORDER"},[{"withinDays":60,"percent":10}],"322a7c3585af9b82a323fa5e755baf31",1799084658202]]},{"table":"sales","updated":[[1,12,null,false,"Back ▶ soon",12,12,20,[],0,0,230000]]}]');
INSERT INTO changes VALUES (124, -7387165491581779362, 1799084659884, '[{"table":"sales","updated":[[1,13,null,false,"Back ▶ soon",12,12,20,[[1799084659884,12]],0,0,230000]]},{"table":"tokens","inserted":[[1,13,783658436505301202,"01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee","WAITING",1799084659884,1799086459884,0,null,0]]}]');
INSERT INTO changes VALUES (125, -5549894956921036890, 1799084660022, '[{"table":"counters","updated":[["LETTER",15]]}]');
INSERT INTO changes VALUES (126, -8056754178412627686, 1799084660030, '[{"table":"counters","updated":[["LETTER",18]]}]');
INSERT INTO changes VALUES (127, 3260609911713316485, 1799084660036, '[]');
INSERT INTO changes VALUES (128, 3348591422921619387, 1799084660040, '[]');
INSERT INTO changes VALUES (129, 7573796275362423379, 1799084660047, '[]');
INSERT INTO changes VALUES (130, -6184511893621853151, 1799084660056, '[]');
INSERT INTO concerts VALUES (1, '겨울 등대 #1', 'The Tide Tables', '', 'Asia/Seoul', 1, NULL, NULL, 600, 4, 0, '{"mode": "COUNTER", "batchSize": 100, "activeLimit": 1, "idleSeconds": 180, "batchSeconds": 5, "tokenSeconds": 1800, "earlyArrivals": "IN_ORDER"}', '[{"percent": 10, "withinDays": 60}]', '322a7c3585af9b82a323fa5e755baf31', 1799084658202);
INSERT INTO counters VALUES ('SESSION', 15);
INSERT INTO counters VALUES ('CONCERT', 1);
INSERT INTO counters VALUES ('DATE', 3);
INSERT INTO counters VALUES ('VOUCHER_BATCH', 1);
INSERT INTO counters VALUES ('TICKET', 12);
INSERT INTO counters VALUES ('KEY', 1);
INSERT INTO counters VALUES ('LECTURE', 1);
INSERT INTO counters VALUES ('APPLICATION', 2);
INSERT INTO counters VALUES ('WAITER', 1);
INSERT INTO counters VALUES ('ENTRY', 35);
INSERT INTO counters VALUES ('RESERVATION', 12);
INSERT INTO counters VALUES ('CARD_PAYMENT', 14);
INSERT INTO counters VALUES ('DEED', 25);
INSERT INTO counters VALUES ('LETTER', 18);
INSERT INTO dates VALUES (1, 1, 1801676658000, 'Harbour Hall', '[{"name": "VIP", "rows": 2, "price": 50000, "seatsPerRow": 5}, {"name": "2층", "rows": 3, "price": 20000, "seatsPerRow": 4}]', NULL, NULL);
INSERT INTO dates VALUES (2, 1, 1801763058000, 'Harbour Hall', '[{"name": "A", "rows": 5, "price": 50000, "seatsPerRow": 10}]', NULL, 1799084659233);
INSERT INTO dates VALUES (3, 1, 1801849458000, 'Annex', '[{"name": "A", "rows": 1, "price": 1000, "seatsPerRow": 5}]', NULL, NULL);
INSERT INTO deeds VALUES (1, 1799084658075, 'key 0', 'IMPORT_ACCOUNTS', '13');
INSERT INTO deeds VALUES (2, 1799084658202, 'key 0', 'CREATE_CONCERT', '겨울 등대 #1');
INSERT INTO deeds VALUES (3, 1799084658219, 'key 0', 'ADD_DATE', '겨울 등대 #1 #3');
INSERT INTO deeds VALUES (4, 1799084658747, 'key 0', 'REFUND', '#6: ₩50000');
INSERT INTO deeds VALUES (5, 1799084658761, 'key 0', 'WITHDRAW', '01a2e1cd-4d9b-7c00-a72c-dad820a8690e: ₩30000');
INSERT INTO deeds VALUES (6, 1799084658772, 'key 0', 'ISSUE_VOUCHERS', 'Raffle: 1 × 2: 2 × ₩20000');
INSERT INTO deeds VALUES (7, 1799084658805, 'key 0', 'REVOKE_VOUCHERS', 'Raffle: 1 × 2');
INSERT INTO deeds VALUES (8, 1799084658943, 'key 0', 'UNDO_CHECK_IN', '#7');
INSERT INTO deeds VALUES (9, 1799084659233, 'key 0', 'CANCEL_DATE', '겨울 등대 #1 #2');
INSERT INTO deeds VALUES (10, 1799084659244, 'key 0', 'GIVE_SEATS', '겨울 등대 #1 #3 × 2');
INSERT INTO deeds VALUES (11, 1799084659256, 'key 0', 'REFUND', '#10: ₩0');
INSERT INTO deeds VALUES (12, 1799084659266, 'key 0', 'REFUND', '#11: ₩0');
INSERT INTO deeds VALUES (13, 1799084659291, 'key 0', 'EDIT_DATE', '겨울 등대 #1 #3
[{"after":{"Text":"A · ₩1,000 · 1 × 5"},"before":{"Text":"A · ₩1,000 · 2 × 5"},"setting":{"Section":1}}]');
INSERT INTO deeds VALUES (14, 1799084659298, 'key 0', 'GIVE_SEATS', '겨울 등대 #1 #1 × 1');
INSERT INTO deeds VALUES (15, 1799084659321, 'key 0', 'CREDIT', '01a2e1cd-4de1-7495-8315-ece31d6a1f7f: ₩500');
INSERT INTO deeds VALUES (16, 1799084659337, 'key 0', 'WITHDRAW', '01a2e1cd-4de1-7495-8315-ece31d6a1f7f: ₩500');
INSERT INTO deeds VALUES (17, 1799084659357, '01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 'ERASE_ACCOUNT', '01a2e1cd-4de1-7495-8315-ece31d6a1f7f');
INSERT INTO deeds VALUES (18, 1799084659370, 'key 0', 'SET_ROLE', '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802: Door');
INSERT INTO deeds VALUES (19, 1799084659389, 'key 0', 'ISSUE_RESET_LINK', '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802');
INSERT INTO deeds VALUES (20, 1799084659404, 'key 0', 'ISSUE_KEY', 'Door: west');
INSERT INTO deeds VALUES (21, 1799084659420, 'key 0', 'REVOKE_KEY', 'Door: west');
INSERT INTO deeds VALUES (22, 1799084659433, 'key 0', 'EDIT_CONCERT', '겨울 등대 #1
[{"after":{"Number":600},"before":{"Number":300},"setting":"HoldSeconds"}]');
INSERT INTO deeds VALUES (23, 1799084659449, 'key 0', 'CREATE_LECTURE', 'Reading an index');
INSERT INTO deeds VALUES (24, 1799084659497, 'key 0', 'EDIT_LECTURE', 'Reading an index
[{"after":{"Text":"Annex 5"},"before":{"Text":"Annex 4"},"setting":"Venue"}]');
INSERT INTO deeds VALUES (25, 1799084659872, 'key 0', 'STEER_QUEUE', '겨울 등대 #1 ▶ 1/100 Back ▶ soon
[{"after":{"Number":1},"before":{"Number":20},"setting":"ActiveLimit"},{"after":{"Text":"Back ▶ soon"},"before":"Unset","setting":"Notice"}]');
INSERT INTO employees VALUES ('007', 'Sample guest', NULL, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 1, 0);
INSERT INTO entries VALUES (1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 'CHARGE', 100000, 100000, 1799084658330, NULL, 100000);
INSERT INTO entries VALUES (2, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 'PAYMENT', -100000, 0, 1799084658330, '겨울 등대 #1', -100000);
INSERT INTO entries VALUES (3, '01a2e1cd-4d9b-7902-a699-3065788a79b7', 'CHARGE', 50000, 50000, 1799084658448, NULL, 50000);
INSERT INTO entries VALUES (4, '01a2e1cd-4d9b-7902-a699-3065788a79b7', 'PAYMENT', -50000, 0, 1799084658448, '겨울 등대 #1', -50000);
INSERT INTO entries VALUES (5, '01a2e1cd-4d9b-7902-a699-3065788a79b7', 'REFUND', 45000, 45000, 1799084658471, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (6, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'CHARGE', 50000, 50000, 1799084658568, NULL, 50000);
INSERT INTO entries VALUES (7, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'PAYMENT', -50000, 0, 1799084658568, '겨울 등대 #1', -50000);
INSERT INTO entries VALUES (8, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'REFUND', 45000, 45000, 1799084658588, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (9, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'CHARGE', 5000, 50000, 1799084658646, NULL, 5000);
INSERT INTO entries VALUES (10, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'PAYMENT', -50000, 0, 1799084658646, '겨울 등대 #1', -5000);
INSERT INTO entries VALUES (11, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 'CHARGE', 50000, 50000, 1799084658728, NULL, 50000);
INSERT INTO entries VALUES (12, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 'PAYMENT', -50000, 0, 1799084658728, '겨울 등대 #1', -50000);
INSERT INTO entries VALUES (13, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 'REFUND', 50000, 50000, 1799084658747, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (14, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 'WITHDRAWAL', -30000, 20000, 1799084658761, 'Bank transfer', 0);
INSERT INTO entries VALUES (15, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 'CHARGE', 20000, 20000, 1799084658791, 'Raffle: 1 × 2', 0);
INSERT INTO entries VALUES (16, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 'CHARGE', 40000, 60000, 1799084658862, NULL, 40000);
INSERT INTO entries VALUES (17, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 'PAYMENT', -50000, 10000, 1799084658888, '겨울 등대 #1', -30000);
INSERT INTO entries VALUES (18, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 'WITHDRAWAL', -10000, 0, 1799084658904, NULL, -10000);
INSERT INTO entries VALUES (19, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 'CHARGE', 20000, 20000, 1799084659047, NULL, 20000);
INSERT INTO entries VALUES (20, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 'PAYMENT', -20000, 0, 1799084659047, '겨울 등대 #1', -20000);
INSERT INTO entries VALUES (21, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 'CHARGE', 8000, 8000, 1799084659098, NULL, 8000);
INSERT INTO entries VALUES (22, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 'WITHDRAWAL', -8000, 0, 1799084659115, NULL, -8000);
INSERT INTO entries VALUES (23, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 'CHARGE', 50000, 50000, 1799084659207, NULL, 50000);
INSERT INTO entries VALUES (24, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 'PAYMENT', -50000, 0, 1799084659207, '겨울 등대 #1', -50000);
INSERT INTO entries VALUES (25, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'PAYMENT', 0, 0, 1799084659244, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (26, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'REFUND', 0, 0, 1799084659256, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (27, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'REFUND', 0, 0, 1799084659266, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (28, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 'REFUND', 50000, 50000, 1799084659274, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (29, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'PAYMENT', 0, 0, 1799084659298, '겨울 등대 #1', 0);
INSERT INTO entries VALUES (30, '01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 'CREDIT', 500, 500, 1799084659321, 'For Sample Leaver', 0);
INSERT INTO entries VALUES (31, '01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 'WITHDRAWAL', -500, 0, 1799084659337, 'Sample Leaver, bank 110-123', 0);
INSERT INTO entries VALUES (32, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'CHARGE', 9000, 9000, 1799084659564, NULL, 9000);
INSERT INTO entries VALUES (33, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'WITHDRAWAL', -9000, 0, 1799084659584, NULL, -9000);
INSERT INTO entries VALUES (34, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'CHARGE', 9000, 9000, 1799084659601, NULL, 9000);
INSERT INTO entries VALUES (35, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'WITHDRAWAL', -9000, 0, 1799084659618, NULL, -9000);
INSERT INTO handles VALUES ('external:agreed', '01a2e1cd-4d9b-755e-8515-4e1c43ab7296');
INSERT INTO handles VALUES ('external:canceled', '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808');
INSERT INTO handles VALUES ('external:confirming', '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16');
INSERT INTO handles VALUES ('external:crossed', '01a2e1cd-4d9b-7a4f-9509-72568cabea5b');
INSERT INTO handles VALUES ('external:disputed', '01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d');
INSERT INTO handles VALUES ('external:guest', '01a2e1cd-4d9b-7064-9d30-deb58e53e10d');
INSERT INTO handles VALUES ('external:holder', '01a2e1cd-4d9b-779a-86b9-443c16c08289');
INSERT INTO handles VALUES ('external:mixed', '01a2e1cd-4d9b-7325-9bef-02085a20f027');
INSERT INTO handles VALUES ('external:repaid', '01a2e1cd-4d9b-7c00-a72c-dad820a8690e');
INSERT INTO handles VALUES ('external:respent', '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29');
INSERT INTO handles VALUES ('external:returning', '01a2e1cd-4d9b-7646-830f-cec52b0df0b0');
INSERT INTO handles VALUES ('external:stranded', '01a2e1cd-4d9b-7902-a699-3065788a79b7');
INSERT INTO handles VALUES ('external:waiting', '01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee');
INSERT INTO handles VALUES ('email:member@example.org', '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802');
INSERT INTO lecture_texts VALUES (1, 'Annex 5', 'Sample Speaker', 'Bring a slow query.');
INSERT INTO lectures VALUES (1, 'Reading an index', 1799257459000, 2, 2, '[[1799074800000, 2]]', 0);
INSERT INTO letters VALUES (1, '{"to": "Account", "account": "01a2e1cd-4de1-7495-8315-ece31d6a1f7f"}', '{"url": "http://127.0.0.1:3912/verify/1681ddaa15cc0ed3baf8ee7719916c5c", "about": "Verification"}', 1799084658145, 1799084669066, 1, 'network error: Connection reset by peer (os error 104)', NULL);
INSERT INTO letters VALUES (2, '{"to": "Account", "account": "01a2e1cd-4e0d-757e-8b4c-0d022fbcb802"}', '{"url": "http://127.0.0.1:3912/verify/a2be22bf6900f1f14eccaeb9d8651199", "about": "Verification"}', 1799084658189, 1799084669066, 1, 'network error: Connection reset by peer (os error 104)', NULL);
INSERT INTO links VALUES ('8eb08b5d64b76d2c46eefd99d8ec0353e40c8ad632d047aae0578417c65e4553', 'SETUP', '', 0, 1799171058034);
INSERT INTO links VALUES ('608b6bd047a0107bdfbb47fa01c89e72bf1fa69b8dce36f03cbb43010472e0c7', 'VERIFY', '01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 0, 1799689458145);
INSERT INTO links VALUES ('68d82b0829dc074dbcbee82b7da784fc686387320e6fe40f2ed757ec1ad83eda', 'VERIFY', '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802', 0, 1799689458189);
INSERT INTO links VALUES ('22954c844afaec86efae6ad8f473e4dc68eeaa7840e669f19a1c37047fcdd9e5', 'RESET', '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802', 0, 1799171059389);
INSERT INTO reservations VALUES (1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 1, 1, '[[1, 50000], [2, 50000]]', 100000, '[{"percent": 10, "withinDays": 60}]', 'PAID', 1799084658253, 1799084958253, 2, 1, 0);
INSERT INTO reservations VALUES (2, '01a2e1cd-4d9b-7902-a699-3065788a79b7', 1, 1, '[[3, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'REFUNDED', 1799084658392, 1799084958392, 4, 3, 1);
INSERT INTO reservations VALUES (3, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 1, 1, '[[3, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'REFUNDED', 1799084658510, 1799084958510, 7, 4, 1);
INSERT INTO reservations VALUES (4, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 1, 1, '[[4, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'PAID', 1799084658612, 1799084958612, 10, 5, 0);
INSERT INTO reservations VALUES (5, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 1, 1, '[[5, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'REFUNDED', 1799084658679, 1799084958679, 12, 6, 1);
INSERT INTO reservations VALUES (6, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 1, 1, '[[6, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'PAID', 1799084658880, 1799084958880, 17, 7, 0);
INSERT INTO reservations VALUES (7, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 1, 1, '[[13, 20000]]', 20000, '[{"percent": 10, "withinDays": 60}]', 'PAID', 1799084658985, 1799084958985, 20, 8, 0);
INSERT INTO reservations VALUES (9, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 1, 3, '[[2, 0], [10, 0]]', 0, '[{"percent": 10, "withinDays": 60}]', 'REFUNDED', 1799084659244, 1799084659244, 25, 10, 2);
INSERT INTO reservations VALUES (8, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 1, 2, '[[1, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'REFUNDED', 1799084659160, 1799084959160, 24, 9, 1);
INSERT INTO reservations VALUES (10, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 1, 1, '[[22, 0]]', 0, '[{"percent": 10, "withinDays": 60}]', 'PAID', 1799084659298, 1799084659298, 29, 12, 0);
INSERT INTO reservations VALUES (11, '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 1, 1, '[[11, 20000]]', 20000, '[{"percent": 10, "withinDays": 60}]', 'HELD', 1799084659725, 1799085259725, NULL, NULL, 0);
INSERT INTO reservations VALUES (12, '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 1, 1, '[[7, 50000]]', 50000, '[{"percent": 10, "withinDays": 60}]', 'HELD', 1799084659809, 1799085259809, NULL, NULL, 0);
INSERT INTO sales VALUES (1, 13, NULL, 0, 'Back ▶ soon', 12, 12, 20, '[[1799084659884, 12]]', 0, 0, 230000);
INSERT INTO seats VALUES (1, 1, 'SOLD', 1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', NULL);
INSERT INTO seats VALUES (1, 2, 'SOLD', 1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', NULL);
INSERT INTO seats VALUES (1, 4, 'SOLD', 4, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', NULL);
INSERT INTO seats VALUES (1, 6, 'SOLD', 6, '01a2e1cd-4d9b-7325-9bef-02085a20f027', NULL);
INSERT INTO seats VALUES (1, 13, 'SOLD', 7, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', NULL);
INSERT INTO seats VALUES (1, 22, 'SOLD', 10, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', NULL);
INSERT INTO seats VALUES (1, 11, 'HELD', 11, '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 1799085259725);
INSERT INTO seats VALUES (1, 7, 'HELD', 12, '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 1799085259809);
INSERT INTO sessions VALUES (1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 'b37d2161d15698959fd4961b650714dbbc5e9a9eebe6d7b1208ba8fc2a92b22a', 0, 1801676658075);
INSERT INTO sessions VALUES (2, '01a2e1cd-4d9b-7902-a699-3065788a79b7', '07960cb309d04598ce57b6230e3c078f530ccb1c9a555212e684444d16db6f0d', 0, 1801676658075);
INSERT INTO sessions VALUES (3, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 'b41a0723a153672b38cd8dc2e6277d0b5dee3deba8deb6240b218d5d10fde068', 0, 1801676658075);
INSERT INTO sessions VALUES (4, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', '99ae6c0b605d9a2bded4a16031442b557ac28d593ff8294cc537125a8064933f', 0, 1801676658075);
INSERT INTO sessions VALUES (5, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 'bf9dbd88afaf726b14beee7a17b1a68db453ce55ac4d32900037fcb91fcc3a45', 0, 1801676658075);
INSERT INTO sessions VALUES (6, '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 'e7402c883c8a37672f1f8d3ceb5ae7e06214ccf871b5619a833273d502eba48d', 0, 1801676658075);
INSERT INTO sessions VALUES (7, '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 'be37488bc0370c5251b3dbd6b2a51fff76576e8c399d4300be810d60d3bf4556', 0, 1801676658075);
INSERT INTO sessions VALUES (8, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'b5ff6533ec6cc398cfef08b38372792f755aaabd168a9fbbde44ec2cd0aa5209', 0, 1801676658075);
INSERT INTO sessions VALUES (9, '01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d', '81fa9ba44990227aece194be3d8abf82d34f801e4385914003050e80270c62fa', 0, 1801676658075);
INSERT INTO sessions VALUES (10, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 'd1b1e87ebdeb280396a101dfe68f842bf342f51ea9fcf23fff78c05087b6c2ac', 0, 1801676658075);
INSERT INTO sessions VALUES (11, '01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee', '05080ec850599f9c2ec497e7d5651c56e68faec8227ad6eb3477f1644ec01391', 0, 1801676658075);
INSERT INTO sessions VALUES (12, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 'beaeeee2f038c30b2d01551a2602c8b0cefc90d7d47069c1562f2509fd4589cd', 0, 1801676658075);
INSERT INTO sessions VALUES (13, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', '6f238d32ba8794c9b2439d630baf80fbba0d537426b4180dae35f7c79aa6511a', 0, 1801676658075);
INSERT INTO sessions VALUES (14, '01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 'ed440e73046d9c69ee01b80816b0ee681bf7f941f32f1566683572ad45f39e19', 0, 1801676658145);
INSERT INTO sessions VALUES (15, '01a2e1cd-4e0d-757e-8b4c-0d022fbcb802', '8331f0d13ab6fd70bb4cb47532ec9910f35a67e26f96a492024eecfd5ea47c50', 0, 1801676658189);
INSERT INTO site VALUES (1, 0);
INSERT INTO tickets VALUES (1, 1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 1, 1, 50000, '1-YTJA-9BK9-P7DV-5EKA', 1799084658330, NULL, NULL);
INSERT INTO tickets VALUES (2, 1, '01a2e1cd-4d9b-779a-86b9-443c16c08289', 1, 2, 50000, '2-0Q1N-FSHM-NFJ0-2CEC', 1799084658330, NULL, NULL);
INSERT INTO tickets VALUES (3, 2, '01a2e1cd-4d9b-7902-a699-3065788a79b7', 1, 3, 50000, '3-3VJ1-TT0F-PP6B-B92Z', 1799084658448, NULL, 5);
INSERT INTO tickets VALUES (4, 3, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 1, 3, 50000, '4-KCPN-EVZX-SRF2-01X5', 1799084658568, NULL, 8);
INSERT INTO tickets VALUES (5, 4, '01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 1, 4, 50000, '5-C9G1-DV12-4RJF-0R7V', 1799084658646, NULL, NULL);
INSERT INTO tickets VALUES (6, 5, '01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 1, 5, 50000, '6-Y54S-HK75-TNTX-QXPK', 1799084658728, NULL, 13);
INSERT INTO tickets VALUES (7, 6, '01a2e1cd-4d9b-7325-9bef-02085a20f027', 1, 6, 50000, '7-JVES-ETV9-02N9-7RA5', 1799084658888, NULL, NULL);
INSERT INTO tickets VALUES (8, 7, '01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 1, 13, 20000, '8-06N1-QDAT-ZZVV-Q9FN', 1799084659047, NULL, NULL);
INSERT INTO tickets VALUES (10, 9, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 3, 2, 0, '10-8M37-EW2H-ZD90-DGY9', 1799084659244, NULL, 26);
INSERT INTO tickets VALUES (11, 9, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 3, 10, 0, '11-N94T-1E2A-3QQY-7FPV', 1799084659244, NULL, 27);
INSERT INTO tickets VALUES (9, 8, '01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 2, 1, 50000, '9-JT9P-R59X-17JG-3M8X', 1799084659207, NULL, 28);
INSERT INTO tickets VALUES (12, 10, '01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 1, 22, 0, '12-CGMY-94N8-SPSY-2ZJE', 1799084659298, NULL, NULL);
INSERT INTO tokens VALUES (1, 9, 593717106902601734, '01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 'ACTIVE', 1799084659519, 1799086459519, 1799084659519, NULL, 0);
INSERT INTO tokens VALUES (1, 10, 4578988496833860129, '01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d', 'ACTIVE', 1799084659658, 1799086459658, 1799084659658, NULL, 0);
INSERT INTO tokens VALUES (1, 11, 3701893260787955009, '01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 'ACTIVE', 1799084659714, 1799086459714, 1799084659725, 11, 1799085259725);
INSERT INTO tokens VALUES (1, 12, 1954491639528080799, '01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 'ACTIVE', 1799084659793, 1799086459793, 1799084659809, 12, 1799085259809);
INSERT INTO tokens VALUES (1, 13, 783658436505301202, '01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee', 'WAITING', 1799084659884, 1799086459884, 0, NULL, 0);
INSERT INTO voucher_batches VALUES (1, 'Raffle: 1 × 2', 20000, 2, 1, 1, 1799084658772);
INSERT INTO vouchers VALUES ('b73e0a2d0ca629b41df672796fbb05fba98b3e340cefb5b9530a93bdfe8892ba', 1, NULL);
INSERT INTO vouchers VALUES ('6ba13ed7b97d92abedf1117ba60614229f89bd8cc1d4c1c8db27db7481363b3e', 1, 15);
INSERT INTO waiters VALUES (1, '009', 1);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-755e-8515-4e1c43ab7296', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-784c-84f1-f2c2cc2870ee', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-78d8-aa78-f59e144f2f16', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7aee-b0b4-a6e8bdb08a2d', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4e0d-757e-8b4c-0d022fbcb802', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-779a-86b9-443c16c08289', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7902-a699-3065788a79b7', 45000, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7ad0-bab1-2ebb4e264f29', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7c00-a72c-dad820a8690e', 20000, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7325-9bef-02085a20f027', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7a4f-9509-72568cabea5b', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-790a-bcc9-3d1dfbbdf808', 50000, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7064-9d30-deb58e53e10d', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4de1-7495-8315-ece31d6a1f7f', 0, 0);
INSERT INTO wallets VALUES ('01a2e1cd-4d9b-7646-830f-cec52b0df0b0', 0, 0);
ALTER TABLE ONLY accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (caller, name);
ALTER TABLE ONLY api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY applications
    ADD CONSTRAINT applications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY card_payments
    ADD CONSTRAINT card_payments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY card_returns
    ADD CONSTRAINT card_returns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (version);
ALTER TABLE ONLY concerts
    ADD CONSTRAINT concerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY dates
    ADD CONSTRAINT dates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY deeds
    ADD CONSTRAINT deeds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY employees
    ADD CONSTRAINT employees_pkey PRIMARY KEY (trainee);
ALTER TABLE ONLY entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY handles
    ADD CONSTRAINT handles_pkey PRIMARY KEY (name);
ALTER TABLE ONLY lecture_texts
    ADD CONSTRAINT lecture_texts_pkey PRIMARY KEY (lecture);
ALTER TABLE ONLY lectures
    ADD CONSTRAINT lectures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY letters
    ADD CONSTRAINT letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY links
    ADD CONSTRAINT links_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sales
    ADD CONSTRAINT sales_pkey PRIMARY KEY (concert);
ALTER TABLE ONLY seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (date, number);
ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (concert, number);
ALTER TABLE ONLY voucher_batches
    ADD CONSTRAINT voucher_batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY vouchers
    ADD CONSTRAINT vouchers_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY waiters
    ADD CONSTRAINT waiters_pkey PRIMARY KEY (lecture, trainee);
ALTER TABLE ONLY wallets
    ADD CONSTRAINT wallets_pkey PRIMARY KEY (account);
CREATE INDEX accounts_on_staff ON accounts USING btree (role) WHERE (role <> 'MEMBER'::text);
CREATE INDEX answers_by_expiry ON answers USING btree (expires_at);
CREATE INDEX applications_by_lecture ON applications USING btree (lecture, id);
CREATE UNIQUE INDEX applications_by_trainee ON applications USING btree (trainee, lecture);
CREATE INDEX card_payments_by_account ON card_payments USING btree (account, id);
CREATE INDEX card_payments_by_due ON card_payments USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX card_returns_by_due ON card_returns USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX entries_by_account ON entries USING btree (account, id);
CREATE INDEX letters_by_due ON letters USING btree (due_at, id);
CREATE INDEX links_by_expiry ON links USING btree (expires_at);
CREATE INDEX reservations_by_account ON reservations USING btree (account, id);
CREATE INDEX tickets_by_refund ON tickets USING btree (date, refund) WHERE (refund IS NOT NULL);
CREATE UNIQUE INDEX tickets_by_seat ON tickets USING btree (date, seat) WHERE (refund IS NULL);
