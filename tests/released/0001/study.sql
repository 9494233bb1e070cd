BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE events (
	session TEXT NOT NULL, 
	seq INTEGER NOT NULL, 
	at BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	message TEXT, 
	PRIMARY KEY (session, seq), 
	CONSTRAINT one_event_per_message UNIQUE (session, message), 
	FOREIGN KEY(session) REFERENCES sessions (id)
);
INSERT INTO "events" VALUES('31a5977cc566',1,1798908783478,'{"kind":"passed","page":"consent"}','a559d57f-0f05-47e6-93af-f1e0948b6b02');
INSERT INTO "events" VALUES('31a5977cc566',2,1798908783480,'{"kind":"passed","page":"instructions"}','7160157c-7988-4ca5-8427-eb9d18086126');
INSERT INTO "events" VALUES('31a5977cc566',3,1798908783495,'{"kind":"taken","wizard":"Ann"}','53c02224-b8cd-4b04-884b-1853336910de');
INSERT INTO "events" VALUES('31a5977cc566',4,1798908783495,'{"kind":"assigned","order":["main"]}',NULL);
INSERT INTO "events" VALUES('31a5977cc566',5,1798908783495,'{"kind":"dialogue_started","dialogue":"31a5977cc566-1","task":{"constraints":{"area":"north"},"wanted":["phone"],"fallback":{},"alternative":true,"text":"Find something with area north. Do not take the first suggestion: ask for another. Find out its phone."},"condition":"main"}',NULL);
INSERT INTO "events" VALUES('31a5977cc566',6,1798908783495,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL);
INSERT INTO "events" VALUES('31a5977cc566',7,1798908783498,'{"kind":"subject_spoke","text":"scripted subject 0 wants thai food"}','e051a665-6124-4415-9ada-e89e02a2609c');
INSERT INTO "events" VALUES('31a5977cc566',8,1798908783501,'{"kind":"labelled","target":7,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"thai"}]}','b0a5bf13-cb18-4775-a69f-7edd92304acd');
INSERT INTO "events" VALUES('31a5977cc566',9,1798908783505,'{"kind":"system_spoke","text":"I suggest Alder. The food of Alder is thai.","acts":[{"type":"offer","slot":"name","value":"Alder"},{"type":"inform","slot":"food","value":"thai"}],"origin":"wizard","entity":0,"choice":{"wizard":"Ann","at":1798908783505,"offered":["request:food","request:area","confirm:food","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Alder. The food of Alder is thai.","edited":false}}','08328345-3a4f-46cd-9af5-5d149d5b5c2f');
INSERT INTO "events" VALUES('31a5977cc566',10,1798908783508,'{"kind":"noted","what":"note","text":"a note"}','a2ebff8d-bf7b-4799-9e05-f5a8901694f3');
INSERT INTO "events" VALUES('31a5977cc566',11,1798908783509,'{"kind":"dialogue_ended","by":"subject"}','41d3a00d-f6f8-41a9-9cc0-903794f4679e');
INSERT INTO "events" VALUES('31a5977cc566',12,1798908783511,'{"kind":"rated","answers":{"liked":4},"success":true}','fbc175ee-ddee-4ca4-9525-335386c87094');
INSERT INTO "events" VALUES('31a5977cc566',13,1798908783511,'{"kind":"exited","reason":"completed"}',NULL);
INSERT INTO "events" VALUES('31a5977cc566',14,1798908783513,'{"kind":"passed","page":"debrief"}','df30734d-6699-4921-9f9a-bf48535873c8');
INSERT INTO "events" VALUES('5a1216cf8e15',14,1798908783546,'{"kind":"exited","reason":"completed"}','89f28945-daae-4e6c-89b4-8367000d34ea');
INSERT INTO "events" VALUES('5a1216cf8e15',15,1798908783546,'{"kind":"withdrew"}',NULL);
INSERT INTO "events" VALUES('3b3a4dd5b76f',1,1798908783556,'{"kind":"passed","page":"consent"}','6d2e1cea-fb2c-40c4-8c9b-95b7f2d51262');
INSERT INTO "events" VALUES('3b3a4dd5b76f',2,1798908783558,'{"kind":"passed","page":"instructions"}','13226b10-db72-4f47-a8cb-a1cfb82b5aee');
INSERT INTO "events" VALUES('3b3a4dd5b76f',3,1798908783565,'{"kind":"taken","wizard":"Ann"}','9d22a8e8-974c-4ea7-bb53-e9b8fac80da4');
INSERT INTO "events" VALUES('3b3a4dd5b76f',4,1798908783565,'{"kind":"assigned","order":["main"]}',NULL);
INSERT INTO "events" VALUES('3b3a4dd5b76f',5,1798908783565,'{"kind":"dialogue_started","dialogue":"3b3a4dd5b76f-1","task":{"constraints":{"food":"swedish","area":"north"},"wanted":["phone"],"fallback":{"food":"thai"},"alternative":false,"text":"Find something with food swedish, with area north. If there is none, try one with food thai instead. Find out its phone."},"condition":"main"}',NULL);
INSERT INTO "events" VALUES('3b3a4dd5b76f',6,1798908783565,'{"kind":"system_spoke","text":"Hello. What are you looking for?","acts":[{"type":"welcomemsg"}],"origin":"script"}',NULL);
INSERT INTO "events" VALUES('3b3a4dd5b76f',7,1798908783567,'{"kind":"subject_spoke","text":"scripted subject 2 wants thai food"}','f546a9be-0767-4d15-b7fb-71f15482a8b6');
INSERT INTO "events" VALUES('3b3a4dd5b76f',8,1798908783570,'{"kind":"labelled","target":7,"layer":"said","hypotheses":[{"acts":[{"type":"inform","slot":"food","value":"thai"}],"score":1.0}],"origin":"wizard","suggested":[{"type":"inform","slot":"food","value":"thai"}]}','3c4f1bb6-76e4-4197-9832-448a218ea658');
INSERT INTO "events" VALUES('3b3a4dd5b76f',9,1798908783574,'{"kind":"system_spoke","text":"I suggest Alder. The food of Alder is thai.","acts":[{"type":"offer","slot":"name","value":"Alder"},{"type":"inform","slot":"food","value":"thai"}],"origin":"wizard","entity":0,"choice":{"wizard":"Ann","at":1798908783574,"offered":["request:food","request:area","confirm:food","offer","inform:food","inform:area","inform:phone","reqmore","repeat","bye"],"picked":["offer"],"draft":"I suggest Alder. The food of Alder is thai.","edited":false}}','12a14257-1060-48e7-8166-e0df9ff3a518');
INSERT INTO "events" VALUES('3b3a4dd5b76f',10,1798908783576,'{"kind":"noted","what":"note","text":"a note"}','0147a48d-41a6-49a9-806e-cb711ae1cc21');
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
INSERT INTO "sessions" VALUES('31a5977cc566','subject-31a5977cc566','live','6295451b992d64c3',1798908783460,NULL,'PROLIFIC_PID=person0');
INSERT INTO "sessions" VALUES('5a1216cf8e15','subject-5a1216cf8e15','live','6295451b992d64c3',1798908783516,NULL,'PROLIFIC_PID=person1');
INSERT INTO "sessions" VALUES('3b3a4dd5b76f','subject-3b3a4dd5b76f','live','6295451b992d64c3',1798908783551,NULL,'PROLIFIC_PID=person2');
CREATE TABLE study_versions (
	version TEXT NOT NULL, 
	study TEXT NOT NULL, 
	entities TEXT NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "study_versions" VALUES('6295451b992d64c3','title: Cafes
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
recruitment: {platform: prolific}
','name,food,area,phone
Alder,thai,north,0101
Birch,thai,south,0102
Cedar,indian,north,0103
Dogwood,thai,north,
');
COMMIT;
