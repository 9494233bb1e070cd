BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE copies (
	at BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	path TEXT NOT NULL
);
CREATE TABLE events (
	session TEXT NOT NULL, 
	seq INTEGER NOT NULL, 
	at BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	message TEXT, position BIGINT, 
	PRIMARY KEY (session, seq), 
	CONSTRAINT one_event_per_message UNIQUE (session, message), 
	FOREIGN KEY(session) REFERENCES sessions (id)
);
INSERT INTO "events" VALUES('efbeca7132e5',1,1799068219653,'{"kind":"arrived"}',NULL,1);
INSERT INTO "events" VALUES('efbeca7132e5',2,1799068219660,'{"kind":"passed","page":"consent"}','9707f5c5-6f72-49cb-ab67-31526fa68daa',2);
INSERT INTO "events" VALUES('efbeca7132e5',3,1799068219662,'{"kind":"passed","page":"instructions"}','2534c081-7fcb-4638-a180-6ac72f54ca76',3);
INSERT INTO "events" VALUES('efbeca7132e5',4,1799068219668,'{"kind":"taken","wizard":"Ann"}','f1c01f1d-2362-41d3-8c3e-cdfebb1b2c67',4);
INSERT INTO "events" VALUES('efbeca7132e5',5,1799068219668,'{"kind":"assigned","order":["auto","helped"],"policies":{"auto":"handcrafted","helped":"handcrafted"}}',NULL,5);
INSERT INTO "events" VALUES('efbeca7132e5',6,1799068219668,'{"kind":"dialogue_started","dialogue":"efbeca7132e5-1","task":{"constraints":{"area":"north"},"wanted":["phone"],"fallback":{},"alternative":true,"text":"Find something with area north. Do not take the first suggestion: ask for another. Find out its phone."},"condition":"auto","policy":"handcrafted"}',NULL,6);
INSERT INTO "events" VALUES('efbeca7132e5',7,1799068219668,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,7);
INSERT INTO "events" VALUES('efbeca7132e5',8,1799068219670,'{"kind":"subject_spoke","text":"thai food"}','ecb8313a-f4cd-46f8-b5b1-48ed78b5e6a8',8);
INSERT INTO "events" VALUES('efbeca7132e5',9,1799068219672,'{"kind":"labelled","target":8,"layer":"heard","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,9);
INSERT INTO "events" VALUES('efbeca7132e5',10,1799068219672,'{"kind":"labelled","target":8,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"model"}',NULL,10);
INSERT INTO "events" VALUES('efbeca7132e5',11,1799068219672,'{"kind":"system_spoke","text":"I found these with food thai: Alder, Birch and Dogwood. Which one?","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"list","slot":"name","value":"Alder"},{"type":"list","slot":"name","value":"Birch"},{"type":"list","slot":"name","value":"Dogwood"}],"origin":"model"}',NULL,11);
INSERT INTO "events" VALUES('efbeca7132e5',12,1799068219679,'{"kind":"subject_spoke","text":"the second"}','44f57e4f-95c9-4a37-840e-b857d9c819d0',12);
INSERT INTO "events" VALUES('efbeca7132e5',13,1799068219681,'{"kind":"labelled","target":12,"layer":"heard","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":0.95},{"acts":[],"score":0.049000000000000044}],"origin":"model"}',NULL,13);
INSERT INTO "events" VALUES('efbeca7132e5',14,1799068219681,'{"kind":"labelled","target":12,"layer":"said","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":1.0}],"origin":"model"}',NULL,14);
INSERT INTO "events" VALUES('efbeca7132e5',15,1799068219681,'{"kind":"system_spoke","text":"I suggest Birch. The food of Birch is thai.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"origin":"model","entity":1}',NULL,15);
INSERT INTO "events" VALUES('efbeca7132e5',16,1799068219688,'{"kind":"subject_spoke","text":"its phone"}','d7e78109-4db7-438c-a296-bd63b2aa3ae9',16);
INSERT INTO "events" VALUES('efbeca7132e5',17,1799068219690,'{"kind":"labelled","target":16,"layer":"heard","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,17);
INSERT INTO "events" VALUES('efbeca7132e5',18,1799068219690,'{"kind":"labelled","target":16,"layer":"said","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":1.0}],"origin":"model"}',NULL,18);
INSERT INTO "events" VALUES('efbeca7132e5',19,1799068219690,'{"kind":"system_spoke","text":"The phone of Birch is 0102.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"origin":"model","entity":1}',NULL,19);
INSERT INTO "events" VALUES('efbeca7132e5',20,1799068219697,'{"kind":"subject_spoke","text":"bye"}','e6c7de36-67c7-44e8-bcd6-b4c6924610bf',20);
INSERT INTO "events" VALUES('efbeca7132e5',21,1799068219699,'{"kind":"labelled","target":20,"layer":"heard","hypotheses":[{"acts":[{"type":"bye"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,21);
INSERT INTO "events" VALUES('efbeca7132e5',22,1799068219699,'{"kind":"labelled","target":20,"layer":"said","hypotheses":[{"acts":[{"type":"bye"}],"score":1.0}],"origin":"model"}',NULL,22);
INSERT INTO "events" VALUES('efbeca7132e5',23,1799068219699,'{"kind":"system_spoke","text":"Thank you. Goodbye.","acts":[{"type":"bye"}],"origin":"model"}',NULL,23);
INSERT INTO "events" VALUES('efbeca7132e5',24,1799068219699,'{"kind":"dialogue_ended","by":"system"}',NULL,24);
INSERT INTO "events" VALUES('efbeca7132e5',25,1799068219706,'{"kind":"rated","answers":{"liked":4},"success":true}','ebe07f79-b64b-428a-83b8-3593df687805',25);
INSERT INTO "events" VALUES('efbeca7132e5',26,1799068219706,'{"kind":"dialogue_started","dialogue":"efbeca7132e5-2","task":{"constraints":{"food":"thai","area":"north"},"wanted":["phone"],"fallback":{},"alternative":false,"text":"Find something with food thai, with area north. Find out its phone."},"condition":"helped","copilot":"handcrafted"}',NULL,26);
INSERT INTO "events" VALUES('efbeca7132e5',27,1799068219706,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,27);
INSERT INTO "events" VALUES('efbeca7132e5',28,1799068219708,'{"kind":"subject_spoke","text":"thai food"}','78669fcd-a11c-4076-87b7-f555814adb0e',28);
INSERT INTO "events" VALUES('efbeca7132e5',29,1799068219710,'{"kind":"labelled","target":28,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"thai"}],"by":"Ann"}','53278386-8efb-4fe2-9282-255262c81a74',29);
INSERT INTO "events" VALUES('efbeca7132e5',30,1799068219714,'{"kind":"system_spoke","text":"Here are 3 with food thai. Pick one.","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"show","slot":"name","value":"Alder"},{"type":"show","slot":"name","value":"Birch"},{"type":"show","slot":"name","value":"Dogwood"}],"origin":"wizard","choice":{"wizard":"Ann","at":1799068219713,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["show"],"draft":"Here are 3 with food thai. Pick one.","edited":false,"shown":[{"action":"speak","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"list","slot":"name","value":"Alder"},{"type":"list","slot":"name","value":"Birch"},{"type":"list","slot":"name","value":"Dogwood"}],"text":"I found these with food thai: Alder, Birch and Dogwood. Which one?","entity":null},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null},{"action":"show","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"show","slot":"name","value":"Alder"},{"type":"show","slot":"name","value":"Birch"},{"type":"show","slot":"name","value":"Dogwood"}],"text":"Here are 3 with food thai. Pick one.","entity":null}],"taken":null}}','85649a95-2101-49af-82f6-948c751021b6',30);
INSERT INTO "events" VALUES('efbeca7132e5',31,1799068219717,'{"kind":"subject_spoke","text":"Birch"}','272de9bd-b040-46c0-8a40-40b0b0f9682e',31);
INSERT INTO "events" VALUES('efbeca7132e5',32,1799068219717,'{"kind":"labelled","target":31,"layer":"said","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":1.0}],"origin":"script"}',NULL,32);
INSERT INTO "events" VALUES('efbeca7132e5',33,1799068219720,'{"kind":"system_spoke","text":"I suggest Birch. The food of Birch is thai.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"origin":"wizard","entity":1,"choice":{"wizard":"Ann","at":1799068219720,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Birch. The food of Birch is thai.","edited":false,"shown":[{"action":"offer","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"text":"I suggest Birch. The food of Birch is thai.","entity":1}],"taken":null}}','a6c1cf02-50c4-461c-8c4e-dec07e7229b0',33);
INSERT INTO "events" VALUES('efbeca7132e5',34,1799068219722,'{"kind":"subject_spoke","text":"its phone"}','4582b88a-3c02-4c8e-8921-8bb3630c043a',34);
INSERT INTO "events" VALUES('efbeca7132e5',35,1799068219724,'{"kind":"labelled","target":34,"layer":"said","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"request","slot":"phone"}],"by":"Ann"}','5c929397-2325-467e-8816-eb0b9db082fc',35);
INSERT INTO "events" VALUES('efbeca7132e5',36,1799068219727,'{"kind":"system_spoke","text":"The phone of Birch is 0102.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"origin":"wizard","entity":1,"choice":{"wizard":"Ann","at":1799068219727,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","answer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["answer"],"draft":"The phone of Birch is 0102.","edited":false,"shown":[{"action":"answer","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"text":"The phone of Birch is 0102.","entity":1},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null}],"taken":null}}','1112cfa8-1d96-48bc-90b9-d01e5fc226c6',36);
INSERT INTO "events" VALUES('efbeca7132e5',37,1799068219729,'{"kind":"subject_spoke","text":"bye"}','9e90c937-77b6-484a-b5e3-174b208394b4',37);
INSERT INTO "events" VALUES('efbeca7132e5',38,1799068219731,'{"kind":"labelled","target":37,"layer":"said","hypotheses":[{"acts":[{"type":"bye"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"bye"}],"by":"Ann"}','18172c97-f9ba-4164-af27-e08a9b12e8a1',38);
INSERT INTO "events" VALUES('efbeca7132e5',39,1799068219733,'{"kind":"system_spoke","text":"Thank you. Goodbye.","acts":[{"type":"bye"}],"origin":"wizard","choice":{"wizard":"Ann","at":1799068219733,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["bye"],"draft":"Thank you. Goodbye.","edited":false,"shown":[{"action":"bye","acts":[{"type":"bye"}],"text":"Thank you. Goodbye.","entity":null}],"taken":null}}','135b42af-aeb4-4d8c-86da-6b5d92450c5a',39);
INSERT INTO "events" VALUES('efbeca7132e5',40,1799068219733,'{"kind":"dialogue_ended","by":"system"}',NULL,40);
INSERT INTO "events" VALUES('efbeca7132e5',41,1799068219736,'{"kind":"rated","answers":{"liked":4},"success":true}','4b42135a-0fec-4d76-bd2d-6dcc1fe568ac',41);
INSERT INTO "events" VALUES('efbeca7132e5',42,1799068219736,'{"kind":"exited","reason":"completed"}',NULL,42);
INSERT INTO "events" VALUES('cf756272959d',1,1799068220910,'{"kind":"arrived"}',NULL,43);
INSERT INTO "events" VALUES('cf756272959d',2,1799068220916,'{"kind":"passed","page":"consent"}','e0cc3a6e-9234-409b-bd8f-d2ac6969a309',44);
INSERT INTO "events" VALUES('cf756272959d',3,1799068220917,'{"kind":"passed","page":"instructions"}','305fdb2b-91e9-4df7-abdb-f01b11b1f00e',45);
INSERT INTO "events" VALUES('cf756272959d',4,1799068220923,'{"kind":"taken","wizard":"Ann"}','83d6c078-90ee-42bb-9c00-9768ad22e37f',46);
INSERT INTO "events" VALUES('cf756272959d',5,1799068220923,'{"kind":"assigned","order":["helped"],"policies":{"helped":"handcrafted"}}',NULL,47);
INSERT INTO "events" VALUES('cf756272959d',6,1799068220923,'{"kind":"dialogue_started","dialogue":"cf756272959d-1","task":{"constraints":{"area":"north"},"wanted":["phone"],"fallback":{},"alternative":true,"text":"Find something with area north. Do not take the first suggestion: ask for another. Find out its phone."},"condition":"helped","copilot":"handcrafted"}',NULL,48);
INSERT INTO "events" VALUES('cf756272959d',7,1799068220923,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,49);
INSERT INTO "events" VALUES('cf756272959d',8,1799068220925,'{"kind":"subject_spoke","text":"indian"}','13c957f3-26dd-4ec9-ace2-51047be4901a',50);
INSERT INTO "events" VALUES('cf756272959d',9,1799068220928,'{"kind":"labelled","target":8,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"indian"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"indian"}],"by":"Ann"}','250d3bf3-19e1-4d02-90f3-17ecbde5dd23',51);
INSERT INTO "events" VALUES('cf756272959d',10,1799068220931,'{"kind":"system_spoke","text":"I suggest Cedar. The food of Cedar is indian.","acts":[{"type":"offer","slot":"name","value":"Cedar"},{"type":"inform","slot":"food","value":"indian"}],"origin":"wizard","entity":2,"choice":{"wizard":"Ann","at":1799068220930,"offered":["request:food","request:area","confirm:food","echo:food","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Cedar. The food of Cedar is indian.","edited":false,"shown":[{"action":"offer","acts":[{"type":"offer","slot":"name","value":"Cedar"},{"type":"inform","slot":"food","value":"indian"}],"text":"I suggest Cedar. The food of Cedar is indian.","entity":2},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null}],"taken":null}}','92e5548d-91b0-4dc4-8587-c38fcae3d5be',52);
CREATE TABLE facts (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE servers (
	id TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	present TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE sessions (
	id TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	source TEXT NOT NULL, 
	study_version TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	split TEXT, 
	recruit TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(study_version) REFERENCES study_versions (version)
);
INSERT INTO "sessions" VALUES('efbeca7132e5','subject-efbeca7132e5','live','fea87f5458ec9296',1799068219653,NULL,NULL);
INSERT INTO "sessions" VALUES('cf756272959d','subject-cf756272959d','live','7be8e9bccf717602',1799068220910,NULL,NULL);
CREATE TABLE study_versions (
	version TEXT NOT NULL, 
	study TEXT NOT NULL, 
	entities TEXT NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "study_versions" VALUES('fea87f5458ec9296','title: Cafes
entities: {table: cafes.csv}
constraints:
  food: {values: [swedish]}
  area: {}
requestable:
  phone: {}
opening: []
closing: []
rating: [{id: liked, text: I liked it.}]
undo_seconds: 0
tasks: {count: 1}
recruitment: {}
lists:
  spoken: 3
  shown: 4
design: within
conditions:
  helped:
    copilot: handcrafted
  auto:
    autopilot: handcrafted
    think_seconds: 0
','name,food,area,phone
Alder,thai,north,0101
Birch,thai,south,0102
Cedar,indian,north,0103
Dogwood,thai,north,
');
INSERT INTO "study_versions" VALUES('7be8e9bccf717602','title: Cafes
entities: {table: cafes.csv}
constraints:
  food: {values: [swedish]}
  area: {}
requestable:
  phone: {}
opening: []
closing: []
rating: [{id: liked, text: I liked it.}]
undo_seconds: 0
tasks: {count: 1}
recruitment: {}
lists:
  spoken: 3
  shown: 4
design: within
conditions:
  helped:
    copilot: handcrafted
','name,food,area,phone
Alder,thai,north,0101
Birch,thai,south,0102
Cedar,indian,north,0103
Dogwood,thai,north,
');
CREATE UNIQUE INDEX events_by_position ON events (position) WHERE position IS NOT NULL;
COMMIT;
