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
INSERT INTO "events" VALUES('36d9440bb7b0',1,1799067658794,'{"kind":"arrived"}',NULL,1);
INSERT INTO "events" VALUES('36d9440bb7b0',2,1799067658821,'{"kind":"passed","page":"consent"}','0a4deacd-fa4b-4644-aa15-33944b3f7756',2);
INSERT INTO "events" VALUES('36d9440bb7b0',3,1799067658828,'{"kind":"passed","page":"instructions"}','bf00d238-6587-4ebf-b217-ddde76e1dd65',3);
INSERT INTO "events" VALUES('36d9440bb7b0',4,1799067658858,'{"kind":"taken","wizard":"Ann"}','508bf0fe-7d2d-4a76-99f6-a0999b93f7d1',4);
INSERT INTO "events" VALUES('36d9440bb7b0',5,1799067658858,'{"kind":"assigned","order":["auto","helped"],"policies":{"auto":"handcrafted","helped":"handcrafted"}}',NULL,5);
INSERT INTO "events" VALUES('36d9440bb7b0',6,1799067658858,'{"kind":"dialogue_started","dialogue":"36d9440bb7b0-1","task":{"constraints":{"area":"north"},"wanted":["phone"],"fallback":{},"alternative":true,"text":"Find something with area north. Do not take the first suggestion: ask for another. Find out its phone."},"condition":"auto","policy":"handcrafted"}',NULL,6);
INSERT INTO "events" VALUES('36d9440bb7b0',7,1799067658858,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,7);
INSERT INTO "events" VALUES('36d9440bb7b0',8,1799067658865,'{"kind":"subject_spoke","text":"thai food"}','9dbbc798-b0c3-498c-a8ca-48c30c469183',8);
INSERT INTO "events" VALUES('36d9440bb7b0',9,1799067658871,'{"kind":"labelled","target":8,"layer":"heard","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,9);
INSERT INTO "events" VALUES('36d9440bb7b0',10,1799067658871,'{"kind":"labelled","target":8,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"model"}',NULL,10);
INSERT INTO "events" VALUES('36d9440bb7b0',11,1799067658871,'{"kind":"system_spoke","text":"I found these with food thai: Alder, Birch and Dogwood. Which one?","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"list","slot":"name","value":"Alder"},{"type":"list","slot":"name","value":"Birch"},{"type":"list","slot":"name","value":"Dogwood"}],"origin":"model"}',NULL,11);
INSERT INTO "events" VALUES('36d9440bb7b0',12,1799067658893,'{"kind":"subject_spoke","text":"the second"}','9e4eacd8-a033-49f3-bd4f-56a1dd5ad1fa',12);
INSERT INTO "events" VALUES('36d9440bb7b0',13,1799067658903,'{"kind":"labelled","target":12,"layer":"heard","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":0.95},{"acts":[],"score":0.049000000000000044}],"origin":"model"}',NULL,13);
INSERT INTO "events" VALUES('36d9440bb7b0',14,1799067658903,'{"kind":"labelled","target":12,"layer":"said","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":1.0}],"origin":"model"}',NULL,14);
INSERT INTO "events" VALUES('36d9440bb7b0',15,1799067658903,'{"kind":"system_spoke","text":"I suggest Birch. The food of Birch is thai.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"origin":"model","entity":1}',NULL,15);
INSERT INTO "events" VALUES('36d9440bb7b0',16,1799067658914,'{"kind":"subject_spoke","text":"its phone"}','e76e70b2-d3a4-4327-a1f7-691e36e8426a',16);
INSERT INTO "events" VALUES('36d9440bb7b0',17,1799067658923,'{"kind":"labelled","target":16,"layer":"heard","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,17);
INSERT INTO "events" VALUES('36d9440bb7b0',18,1799067658923,'{"kind":"labelled","target":16,"layer":"said","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":1.0}],"origin":"model"}',NULL,18);
INSERT INTO "events" VALUES('36d9440bb7b0',19,1799067658923,'{"kind":"system_spoke","text":"The phone of Birch is 0102.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"origin":"model","entity":1}',NULL,19);
INSERT INTO "events" VALUES('36d9440bb7b0',20,1799067658953,'{"kind":"subject_spoke","text":"bye"}','ae092db1-35cc-4000-821d-8aaecc518367',20);
INSERT INTO "events" VALUES('36d9440bb7b0',21,1799067658961,'{"kind":"labelled","target":20,"layer":"heard","hypotheses":[{"acts":[{"type":"bye"}],"score":0.9505999999999999},{"acts":[],"score":0.029400000000000023}],"origin":"model"}',NULL,21);
INSERT INTO "events" VALUES('36d9440bb7b0',22,1799067658961,'{"kind":"labelled","target":20,"layer":"said","hypotheses":[{"acts":[{"type":"bye"}],"score":1.0}],"origin":"model"}',NULL,22);
INSERT INTO "events" VALUES('36d9440bb7b0',23,1799067658961,'{"kind":"system_spoke","text":"Thank you. Goodbye.","acts":[{"type":"bye"}],"origin":"model"}',NULL,23);
INSERT INTO "events" VALUES('36d9440bb7b0',24,1799067658961,'{"kind":"dialogue_ended","by":"system"}',NULL,24);
INSERT INTO "events" VALUES('36d9440bb7b0',25,1799067658985,'{"kind":"rated","answers":{"liked":4},"success":true}','ab2e79e1-b90e-4503-947c-7252607525e8',25);
INSERT INTO "events" VALUES('36d9440bb7b0',26,1799067658985,'{"kind":"dialogue_started","dialogue":"36d9440bb7b0-2","task":{"constraints":{"food":"thai","area":"north"},"wanted":["phone"],"fallback":{},"alternative":false,"text":"Find something with food thai, with area north. Find out its phone."},"condition":"helped","copilot":"handcrafted"}',NULL,26);
INSERT INTO "events" VALUES('36d9440bb7b0',27,1799067658985,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,27);
INSERT INTO "events" VALUES('36d9440bb7b0',28,1799067659001,'{"kind":"subject_spoke","text":"thai food"}','5edd8cac-3fff-4758-ac47-b48b1a919211',28);
INSERT INTO "events" VALUES('36d9440bb7b0',29,1799067659011,'{"kind":"labelled","target":28,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"thai"}],"by":"Ann"}','8437a877-5eef-43d9-b610-09b3d409e25b',29);
INSERT INTO "events" VALUES('36d9440bb7b0',30,1799067659023,'{"kind":"system_spoke","text":"Here are 3 with food thai. Pick one.","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"show","slot":"name","value":"Alder"},{"type":"show","slot":"name","value":"Birch"},{"type":"show","slot":"name","value":"Dogwood"}],"origin":"wizard","choice":{"wizard":"Ann","at":1799067659022,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["show"],"draft":"Here are 3 with food thai. Pick one.","edited":false,"shown":[{"action":"speak","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"list","slot":"name","value":"Alder"},{"type":"list","slot":"name","value":"Birch"},{"type":"list","slot":"name","value":"Dogwood"}],"text":"I found these with food thai: Alder, Birch and Dogwood. Which one?","entity":null},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null},{"action":"show","acts":[{"type":"matching","slot":"food","value":"thai"},{"type":"show","slot":"name","value":"Alder"},{"type":"show","slot":"name","value":"Birch"},{"type":"show","slot":"name","value":"Dogwood"}],"text":"Here are 3 with food thai. Pick one.","entity":null}],"taken":null}}','c743cbb9-c9b2-4e01-91b4-a4361f00c74e',30);
INSERT INTO "events" VALUES('36d9440bb7b0',31,1799067659050,'{"kind":"subject_spoke","text":"Birch"}','4c9a0ced-9767-4b66-970f-8c556157e294',31);
INSERT INTO "events" VALUES('36d9440bb7b0',32,1799067659050,'{"kind":"labelled","target":31,"layer":"said","hypotheses":[{"acts":[{"type":"choose","slot":"item","value":"2"}],"score":1.0}],"origin":"script"}',NULL,32);
INSERT INTO "events" VALUES('36d9440bb7b0',33,1799067659068,'{"kind":"system_spoke","text":"I suggest Birch. The food of Birch is thai.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"origin":"wizard","entity":1,"choice":{"wizard":"Ann","at":1799067659067,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Birch. The food of Birch is thai.","edited":false,"shown":[{"action":"offer","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"food","value":"thai"}],"text":"I suggest Birch. The food of Birch is thai.","entity":1}],"taken":null}}','b32e27b6-06c6-4307-8906-39e63be94399',33);
INSERT INTO "events" VALUES('36d9440bb7b0',34,1799067659077,'{"kind":"subject_spoke","text":"its phone"}','471cd9f7-8546-49a5-bf11-013e0276a476',34);
INSERT INTO "events" VALUES('36d9440bb7b0',35,1799067659091,'{"kind":"labelled","target":34,"layer":"said","hypotheses":[{"acts":[{"type":"request","slot":"phone"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"request","slot":"phone"}],"by":"Ann"}','5075da30-998d-47b4-9dbc-6bf6af9a1e18',35);
INSERT INTO "events" VALUES('36d9440bb7b0',36,1799067659105,'{"kind":"system_spoke","text":"The phone of Birch is 0102.","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"origin":"wizard","entity":1,"choice":{"wizard":"Ann","at":1799067659104,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","answer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["answer"],"draft":"The phone of Birch is 0102.","edited":false,"shown":[{"action":"answer","acts":[{"type":"offer","slot":"name","value":"Birch"},{"type":"inform","slot":"phone","value":"0102"}],"text":"The phone of Birch is 0102.","entity":1},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null}],"taken":null}}','e84a9316-69f9-429f-b62a-839e413c8f7c',36);
INSERT INTO "events" VALUES('36d9440bb7b0',37,1799067659113,'{"kind":"subject_spoke","text":"bye"}','84c82256-a89f-4a7d-b541-9fc4e64212eb',37);
INSERT INTO "events" VALUES('36d9440bb7b0',38,1799067659122,'{"kind":"labelled","target":37,"layer":"said","hypotheses":[{"acts":[{"type":"bye"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"bye"}],"by":"Ann"}','da8f2509-2e3d-41e7-857a-01c36b0e7e57',38);
INSERT INTO "events" VALUES('36d9440bb7b0',39,1799067659135,'{"kind":"system_spoke","text":"Thank you. Goodbye.","acts":[{"type":"bye"}],"origin":"wizard","choice":{"wizard":"Ann","at":1799067659134,"offered":["request:food","request:area","confirm:food","echo:food","list","show","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["bye"],"draft":"Thank you. Goodbye.","edited":false,"shown":[{"action":"bye","acts":[{"type":"bye"}],"text":"Thank you. Goodbye.","entity":null}],"taken":null}}','a8089fd2-a29f-4176-956d-3684f1380a8d',39);
INSERT INTO "events" VALUES('36d9440bb7b0',40,1799067659135,'{"kind":"dialogue_ended","by":"system"}',NULL,40);
INSERT INTO "events" VALUES('36d9440bb7b0',41,1799067659142,'{"kind":"rated","answers":{"liked":4},"success":true}','ecd5010f-fe62-49b9-876a-e350d47eadc3',41);
INSERT INTO "events" VALUES('36d9440bb7b0',42,1799067659142,'{"kind":"exited","reason":"completed"}',NULL,42);
INSERT INTO "events" VALUES('5f054abd5982',1,1799067662522,'{"kind":"arrived"}',NULL,43);
INSERT INTO "events" VALUES('5f054abd5982',2,1799067662540,'{"kind":"passed","page":"consent"}','562ba5e4-230a-45f2-a589-e04946b36ec2',44);
INSERT INTO "events" VALUES('5f054abd5982',3,1799067662544,'{"kind":"passed","page":"instructions"}','5d7aee12-fa66-4cdc-aa67-df7332b7f43f',45);
INSERT INTO "events" VALUES('5f054abd5982',4,1799067662572,'{"kind":"taken","wizard":"Ann"}','f35ff700-134a-4489-a1b7-be93e773705b',46);
INSERT INTO "events" VALUES('5f054abd5982',5,1799067662572,'{"kind":"assigned","order":["helped"],"policies":{"helped":"handcrafted"}}',NULL,47);
INSERT INTO "events" VALUES('5f054abd5982',6,1799067662572,'{"kind":"dialogue_started","dialogue":"5f054abd5982-1","task":{"constraints":{"area":"north"},"wanted":["phone"],"fallback":{},"alternative":true,"text":"Find something with area north. Do not take the first suggestion: ask for another. Find out its phone."},"condition":"helped","copilot":"handcrafted"}',NULL,48);
INSERT INTO "events" VALUES('5f054abd5982',7,1799067662572,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL,49);
INSERT INTO "events" VALUES('5f054abd5982',8,1799067662576,'{"kind":"subject_spoke","text":"indian"}','82ce5d01-9abd-4745-a78b-75d11eacbada',50);
INSERT INTO "events" VALUES('5f054abd5982',9,1799067662587,'{"kind":"labelled","target":8,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"indian"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"indian"}],"by":"Ann"}','280ccae1-8e71-45ee-8077-ed40ead01130',51);
INSERT INTO "events" VALUES('5f054abd5982',10,1799067662606,'{"kind":"system_spoke","text":"I suggest Cedar. The food of Cedar is indian.","acts":[{"type":"offer","slot":"name","value":"Cedar"},{"type":"inform","slot":"food","value":"indian"}],"origin":"wizard","entity":2,"choice":{"wizard":"Ann","at":1799067662605,"offered":["request:food","request:area","confirm:food","echo:food","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Cedar. The food of Cedar is indian.","edited":false,"shown":[{"action":"offer","acts":[{"type":"offer","slot":"name","value":"Cedar"},{"type":"inform","slot":"food","value":"indian"}],"text":"I suggest Cedar. The food of Cedar is indian.","entity":2},{"action":"request(area)","acts":[{"type":"request","slot":"area"}],"text":"Which area would you like?","entity":null}],"taken":null}}','9ac71336-2013-4914-b1b3-b9ba18cbfc91',52);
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
INSERT INTO "sessions" VALUES('36d9440bb7b0','subject-36d9440bb7b0','live','fea87f5458ec9296',1799067658794,NULL,NULL);
INSERT INTO "sessions" VALUES('5f054abd5982','subject-5f054abd5982','live','7be8e9bccf717602',1799067662522,NULL,NULL);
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
