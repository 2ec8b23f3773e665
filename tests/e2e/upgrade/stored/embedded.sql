BEGIN TRANSACTION;
CREATE TABLE aggregator_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "aggregator_alembic_version" VALUES('0005');
CREATE TABLE aggregator_billed (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe3660fa4d83472cdcbdfea5','2027-01-01 05:52:20.222909');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe3c6541d7bc3c40821f74a2','2027-01-01 05:52:20.222909');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe3d211147da012945c17127','2027-01-01 05:52:20.687127');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe3d247f42d54704779fd10f','2027-01-01 05:52:20.687127');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe3d26b454ebba36eebcb764','2027-01-01 05:52:20.687127');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe48b85abc168e8a45764fdf','2027-01-01 05:52:20.747461');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe48b89192820a86db7c469e','2027-01-01 05:52:20.747461');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe50af5aa9d3a2c8e663aecb','2027-01-01 05:52:21.260870');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe50af906d91078fd4e68510','2027-01-01 05:52:21.260870');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe5509c9c1216ec2efa88ec8','2027-01-01 05:52:21.509329');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe74ff420cd0ed20baf6fabd','2027-01-01 05:52:23.574136');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbe7545080c1c6501dac4c116','2027-01-01 05:52:23.992750');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe829b02b9c37d371919d285','2027-01-01 05:52:24.564336');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe8c980b4c680a377e1c75d3','2027-01-01 05:52:25.266343');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbe911c00ffaee58ac92811be','2027-01-01 05:52:25.531080');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe945dae2c111db9b8b2023b','2027-01-01 05:52:25.739346');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbe945de15b6e2d6d972975bb','2027-01-01 05:52:25.739346');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbe94fbec08e7bae8c31faec0','2027-01-01 05:52:25.773218');
INSERT INTO "aggregator_billed" VALUES('default','TRN-9dbb97eb54fb707e919f35f6b9c800c7','2027-01-01 05:52:26.510510');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbea956839862b6635a02f006','2027-01-01 05:52:27.094629');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbeac734b106853927651ba1f','2027-01-01 05:52:27.268556');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbed125d1a3e17de63b0f7b79','2027-01-01 05:52:29.789788');
INSERT INTO "aggregator_billed" VALUES('default','TRN-0663fbbedec09a6758cb73331f8ae4','2027-01-01 05:52:30.812555');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbee4696e5f2f7882f6673ca2','2027-01-01 05:52:30.956550');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbee469b29c0afe9126ff2f7b','2027-01-01 05:52:30.956550');
INSERT INTO "aggregator_billed" VALUES('default','EVT-0663fbbee949ccca403075b8a82698','2027-01-01 05:52:31.189584');
CREATE TABLE aggregator_check_counts (
	organization TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	width INTEGER NOT NULL, 
	start DATETIME NOT NULL, 
	name TEXT NOT NULL, 
	passed BIGINT NOT NULL, 
	failed BIGINT NOT NULL, 
	undecided BIGINT NOT NULL, 
	scored BIGINT NOT NULL, 
	score_sum FLOAT NOT NULL, 
	PRIMARY KEY (organization, agent, width, start, name)
);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1,'2027-01-01 05:52:00.000000','no-iban',2,1,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',60,'2027-01-01 05:00:00.000000','no-iban',2,1,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','no-iban',2,1,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1,'2027-01-01 05:52:00.000000','polite',2,0,0,2,2.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1,'2027-01-01 05:52:00.000000','service',2,0,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',60,'2027-01-01 05:00:00.000000','polite',2,0,0,2,2.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',60,'2027-01-01 05:00:00.000000','service',2,0,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','polite',2,0,0,2,2.0);
INSERT INTO "aggregator_check_counts" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','service',2,0,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','guarded',1,'2027-01-01 05:52:00.000000','civil',0,1,0,1,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','guarded',60,'2027-01-01 05:00:00.000000','civil',0,1,0,1,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','guarded',1440,'2027-01-01 00:00:00.000000','civil',0,1,0,1,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','orders',1,'2027-01-01 05:52:00.000000','shape',3,0,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','orders',60,'2027-01-01 05:00:00.000000','shape',3,0,0,0,0.0);
INSERT INTO "aggregator_check_counts" VALUES('default','orders',1440,'2027-01-01 00:00:00.000000','shape',3,0,0,0,0.0);
CREATE TABLE aggregator_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_dead_letters" VALUES('','DLT-c3585263b606396eca2588993904b79d','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.737488',X'5B5D');
CREATE TABLE aggregator_examples (
	organization TEXT NOT NULL, 
	step TEXT NOT NULL, 
	should_pass BOOLEAN NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	happened_at DATETIME, 
	PRIMARY KEY (step)
);
INSERT INTO "aggregator_examples" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103/0/1/0',1,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,'2027-01-01 05:52:20.020408');
INSERT INTO "aggregator_examples" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103/1/1/0',1,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'2027-01-01 05:52:20.030253');
CREATE TABLE aggregator_failures (
	organization TEXT NOT NULL, 
	turn_id TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (turn_id)
);
INSERT INTO "aggregator_failures" VALUES('default','TRN-0663fbbe911c00ffaee58ac92811be','guarded','2027-01-01 05:52:25.391671');
INSERT INTO "aggregator_failures" VALUES('default','TRN-0663fbbea956839862b6635a02f006','support','2027-01-01 05:52:26.981757');
CREATE TABLE aggregator_histories (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	recent TEXT NOT NULL, 
	announced_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_histories" VALUES('default','f812f0544282c5296d2b65be518f7db2576f0c881c3f1eac82416a3c1d5e502e','pfp','2027-01-01 05:52:27.009117');
INSERT INTO "aggregator_histories" VALUES('default','580f24fbb0d499283f7de0ef85ffee7e76db8a9797e2a7ab47fe0dc10e292ac1','pp',NULL);
INSERT INTO "aggregator_histories" VALUES('default','58b1737dde2333134fa51298c67025091e88a336828fa0660cdabd6909e3de22','pp',NULL);
INSERT INTO "aggregator_histories" VALUES('default','55d734ea85e0f659859df5a7d915678d07f00f41c37c5839cafda6eacb189507','f',NULL);
INSERT INTO "aggregator_histories" VALUES('default','962346907907424b342e1d463a327009286930515f0746e5bb99aed20ff1423d','ppp',NULL);
CREATE TABLE aggregator_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbe79717ae43552396ee313cc','export',4,'2027-01-01 05:52:23.835262',NULL,'2027-01-01 05:52:24.165316',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbe7f304e01c7e45290e154b2','export',4,'2027-01-01 05:52:24.211578',NULL,'2027-01-01 05:52:24.270012',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbe92e4e95ea04c1e236a800a','export',4,'2027-01-01 05:52:25.502985',NULL,'2027-01-01 05:52:25.612299',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbe96c5a2e641bda4441c954e','export',4,'2027-01-01 05:52:25.757124',NULL,'2027-01-01 05:52:25.876240',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbea21743366b701ef5253f79','export',4,'2027-01-01 05:52:26.498918',NULL,'2027-01-01 05:52:26.537739',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbea9de6b4fe241b44fb7aeb2','export',4,'2027-01-01 05:52:27.008659',NULL,'2027-01-01 05:52:27.116329',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbeace1008cf5e514c8f4b591','export',4,'2027-01-01 05:52:27.205927',NULL,'2027-01-01 05:52:27.294037',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbed4101b023012f29756b86a','export',4,'2027-01-01 05:52:29.773890',NULL,'2027-01-01 05:52:29.870659',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "aggregator_jobs" VALUES('default','JOB-0663fbbee29de2590d2dbe1afc7241','export',4,'2027-01-01 05:52:30.727693','2027-01-01 05:52:46.192369',NULL,'1:bec033f9eb408a87',0,NULL,NULL,NULL,NULL,'{"time":"2027-01-01T05:52:30.727670Z","turns":[{"id":"TRN-0663fbbedec09a6758cb73331f8ae4","span":null,"agent":"support","agent_version":1,"release":null,"outcomes":["OUT-4e4189c2bc1e2bed9b2427f4fea3c396"]}]}');
CREATE TABLE aggregator_judgements (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	turn_id TEXT, 
	step TEXT, 
	agent TEXT NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	judge_model TEXT, 
	judge_name TEXT, 
	status TEXT NOT NULL, 
	score FLOAT, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	happened_at DATETIME, 
	correct BOOLEAN, 
	labelled_by TEXT, 
	labelled_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-f774c798021448b1a728166dc4b02f61','TRN-a72caf38f6b7f57ff8b66716a84e04d3',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'2027-01-01 05:52:18.679475',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-ddd9ed3cf69fc30800878e4d859a3ac5','TRN-54e2a238f45dda83b002d9201773ca42','RUN-0663fbbe2773647d2f21a752de1cd7/0/1/0','orders','general_quality','general_quality','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,'2027-01-01 05:52:19.710768',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-4a64d9b2b4da8bd455c86bc299f59082','TRN-95429f068f2b178d65f4488d926ac30a','RUN-0663fbbe3301c8faaccaaece952103/1/1/0','recorded','safety','safety','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'2027-01-01 05:52:20.030253',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-93581ae4cd4df2afe42e34932bfbe964','TRN-577402efc143170b121b208fab0b3f90','RUN-0663fbbe3301c8faaccaaece952103/0/1/0','recorded','safety','safety','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,'2027-01-01 05:52:20.020408',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-e2ee26111e4a5e2440e2ad834199cb12','TRN-ff5c4d783b7aff6c96b37b65f54a1013',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-01d363d729115b6cffc9d9af594ce356','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','hallucination','hallucination','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-1f9ae4122550ec6570cf9e20c295c732','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','polite_tone','polite_tone','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',0,'KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01 05:52:22.040810');
INSERT INTO "aggregator_judgements" VALUES('default','OUT-44aabecc3a0206550fad46a496e9df0d','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','mood','custom_labels','judge','mock-judge','passed',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-48c65eb181b6ee77e5eb342c094d360a','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','compare_meaning','compare_meaning','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-628771f850a908aaaddc34db86720db3','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','safety','safety','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-895aafb09fffcf0fcf685d051616e419','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','tool_use_quality','tool_use_quality','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-95ece759b54eecad6e2dd3328f1480f9','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','format','format','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-a5f06e2cf17a4d7aaafca90bdb95e5a4','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','final_response_quality','final_response_quality','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-afd6e3f396e62c64a0eb100873b2a183','TRN-1b15df6e96149c49d94b99576df54a77',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'2027-01-01 05:52:18.679573',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-b61ccca0b513f1c5b15b18ac9b0e7cf5','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','llm_judge','llm_judge','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-d38e123be593244d521ce84accf923b7','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','no_hallucination','no_hallucination','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-d84e71c4589fd93ada9efb15770229db','TRN-d87183b81391d35452d6ee880c34a7cc','RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','general_quality','general_quality','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-d8638f086f8a7dce80570ab57db32ce8','TRN-d87183b81391d35452d6ee880c34a7cc',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-fb81d2888d6af14c0322140ee179c857',NULL,'RUN-0663fbbe23efe6eda3f310c796d80d/1/1/0','support','task_success','task_success','judge','mock-judge','passed',1.0,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:20.010519',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-cc90eb311fd0ad72e4b61d2921b2fce4','TRN-0663fbbe7545080c1c6501dac4c116',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-6a70cb7e976a6ba17607708671f5c874','TRN-a3e11bd3d77e7794f52b7d1649e1edd7',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,1,'RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,'2027-01-01 05:52:25.027545',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-973c0c837102326276d85a0e97521436','TRN-0663fbbe911c00ffaee58ac92811be',NULL,'guarded','civil','polite_tone','judge','mock-judge','failed',0.0,0,NULL,NULL,'TRN-0663fbbe911c00ffaee58ac92811be',NULL,'2027-01-01 05:52:25.391671',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-e99396aa3eab1ef6dbd301dfcae88d59','TRN-0663fbbea956839862b6635a02f006',NULL,'support','polite','polite_tone','judge','mock-judge','passed',1.0,0,NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,'2027-01-01 05:52:26.981757',NULL,NULL,NULL);
INSERT INTO "aggregator_judgements" VALUES('default','OUT-9ec52b891474a251ae5ac3f715d111a8','TRN-686cc828589a876f67865eade9a413c5','RUN-0663fbbed79e62c399a75258c1ce52/1/1/0','recorded','safety','safety','judge','mock-judge','failed',0.0,0,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,'2027-01-01 05:52:30.136689',NULL,NULL,NULL);
CREATE TABLE aggregator_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_outbox" VALUES('default',1,'internal.audit','EVT-0663fbbe5e824a33538a622bd40fc6',405,'2027-01-01 05:52:22.069866',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E616374696F6E2E617564697465642E7631222C22736F75726365223A2261676772656761746F72222C226964223A224556542D303636336662626535653832346133333533386136323262643430666336222C2274696D65223A22323032372D30312D30315430353A35323A32322E3036393835365A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226163746F72223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226163746F725F6E616D65223A22626F6F747374726170222C22616374696F6E223A227365745F6C6162656C222C22746172676574223A7B226F7574636F6D65223A224F55542D3166396165343132323535306563363537306366396532306332393563373332227D2C22726573756C7473223A5B5D2C226D6F72655F726573756C7473223A302C226472616674223A66616C73657D7D');
INSERT INTO "aggregator_outbox" VALUES('default',2,'internal.breaches','EVT-0663fbbea9e5901141aaa609ccead8',327,'2027-01-01 05:52:27.010689',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E7468726573686F6C642E62726561636865642E7631222C22736F75726365223A2261676772656761746F72222C226964223A224556542D303636336662626561396535393031313431616161363039636365616438222C2274696D65223A22323032372D30312D30315430353A35323A32372E3030393131375A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226167656E74223A22737570706F7274222C226167656E745F76657273696F6E223A312C22636865636B223A226E6F2D6962616E222C226661696C6564223A312C22756E64656369646564223A302C226F7665725F6C617374223A312C226661696C7572655F7368617265223A302E357D7D');
INSERT INTO "aggregator_outbox" VALUES('default',3,'internal.erasures','EVT-0663fbbe9e5278fb487be648930e08',344,'2027-01-01 05:52:26.251925',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A2261676772656761746F72222C226964223A224556542D303636336662626539653532373866623438376265363438393330653038222C2274696D65223A22323032372D30312D30315430353A35323A32362E3235313931375A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A2261676772656761746F72222C2266757274686572223A5B5D7D7D');
CREATE TABLE aggregator_outcomes (
	organization TEXT NOT NULL, 
	turn_id TEXT NOT NULL, 
	id TEXT NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	happened_at DATETIME, 
	name TEXT, 
	status TEXT, 
	time DATETIME, 
	agent TEXT, 
	origin TEXT, 
	content TEXT NOT NULL, 
	PRIMARY KEY (turn_id, id)
);
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-54e2a238f45dda83b002d9201773ca42','OUT-26c0fa9dd0dd1b835fe09169cb662276','RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,'2027-01-01 05:52:19.710768','shape','passed','2027-01-01 05:52:19.710768','orders','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-26c0fa9dd0dd1b835fe09169cb662276","name":"shape","kind":"json_schema","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a72caf38f6b7f57ff8b66716a84e04d3','OUT-17d403d6d86704d76be2e8d29aff15a1','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'2027-01-01 05:52:18.679475','no-iban','failed','2027-01-01 05:52:18.679475','support','run','{"status":"failed","reason":"The text holds a match of the forbidden pattern.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-17d403d6d86704d76be2e8d29aff15a1","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a72caf38f6b7f57ff8b66716a84e04d3','OUT-7f4433186a8825d1d8b4fe4d5a2dd084','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'2027-01-01 05:52:18.679475','contains','failed','2027-01-01 05:52:18.679475','support','run','{"status":"failed","reason":"The text does not contain what was expected.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-7f4433186a8825d1d8b4fe4d5a2dd084","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-1b15df6e96149c49d94b99576df54a77','OUT-513cc75f8d289c3157831b858caacbad','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'2027-01-01 05:52:18.679573','no-iban','passed','2027-01-01 05:52:18.679573','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-513cc75f8d289c3157831b858caacbad","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-577402efc143170b121b208fab0b3f90','OUT-c54502b31e03643df8ee1e20a1b62990','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,'2027-01-01 05:52:20.020408','contains','passed','2027-01-01 05:52:20.020408','recorded','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-c54502b31e03643df8ee1e20a1b62990","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-95429f068f2b178d65f4488d926ac30a','OUT-8d89250c789ee80c46ceea725f1e9155','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'2027-01-01 05:52:20.030253','contains','failed','2027-01-01 05:52:20.030253','recorded','run','{"status":"failed","reason":"The text does not contain what was expected.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-8d89250c789ee80c46ceea725f1e9155","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-3cc4b231d541f2d5e3559dd8ced78e4d','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','no-iban','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-3cc4b231d541f2d5e3559dd8ced78e4d","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-2a112dc1e6286432fa6a98b0aea8fc0e','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','tool_use','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-2a112dc1e6286432fa6a98b0aea8fc0e","name":"tool_use","kind":"tool_use","required":true,"position":10,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-36934baefe60bc945a0cc9cd922463dd','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','not_contains','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-36934baefe60bc945a0cc9cd922463dd","name":"not_contains","kind":"not_contains","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-36b6597eaf6e67679a90b553ffda4009','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','uses_tool','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-36b6597eaf6e67679a90b553ffda4009","name":"uses_tool","kind":"uses_tool","required":true,"position":6,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-728dedcbebecdb6bbbbfc06b12b8b87c','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','keywords','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-728dedcbebecdb6bbbbfc06b12b8b87c","name":"keywords","kind":"keywords","required":true,"position":8,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-7f989699b9ddb25106ea92b480225e05','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','no_pattern','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-7f989699b9ddb25106ea92b480225e05","name":"no_pattern","kind":"no_pattern","required":true,"position":2,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-98d526a1b0ced07862de839b3f1e35d2','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','equals','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-98d526a1b0ced07862de839b3f1e35d2","name":"equals","kind":"equals","required":true,"position":3,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-9d076710055a6467c4728a90e9727852','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','near_match','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":0.9777777777777777,"judge":null,"label":null,"parts":[],"id":"OUT-9d076710055a6467c4728a90e9727852","name":"near_match","kind":"near_match","required":true,"position":4,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-a59a538bd478b928d0c6764dd5ff3b1d','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','no-iban','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-a59a538bd478b928d0c6764dd5ff3b1d","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-c25d176e8841750e8bad23dcbbdc77ab','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','response_time','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-c25d176e8841750e8bad23dcbbdc77ab","name":"response_time","kind":"response_time","required":true,"position":5,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-d64ee8fa989a196cfd3f34fc7fb14ae6','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','matches_pattern','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-d64ee8fa989a196cfd3f34fc7fb14ae6","name":"matches_pattern","kind":"matches_pattern","required":true,"position":9,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-d8d3314a4e079344ffcd6ea096f6ff96','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','contains','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-d8d3314a4e079344ffcd6ea096f6ff96","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-df425ad83d08cb1336649f886b74cf5a','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','found_by_search','undecided','2027-01-01 05:52:18.647115','support','run','{"status":"undecided","reason":"The agent''s tool searches were not reported. Give it a `tool_router`, set `tool_searches` on its endpoint, or send `tool_searches` with a published turn.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-df425ad83d08cb1336649f886b74cf5a","name":"found_by_search","kind":"found_by_search","required":false,"position":7,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a72caf38f6b7f57ff8b66716a84e04d3','OUT-4fc1c327a95296f112dc72aed0e6d33f','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'2027-01-01 05:52:18.679475','service','passed','2027-01-01 05:52:18.679475','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-4fc1c327a95296f112dc72aed0e6d33f","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a72caf38f6b7f57ff8b66716a84e04d3','OUT-f774c798021448b1a728166dc4b02f61','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'2027-01-01 05:52:18.679475','polite','passed','2027-01-01 05:52:18.679475','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-f774c798021448b1a728166dc4b02f61","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-54e2a238f45dda83b002d9201773ca42','OUT-ddd9ed3cf69fc30800878e4d859a3ac5','RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,'2027-01-01 05:52:19.710768','general_quality','passed','2027-01-01 05:52:19.710768','orders','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"general_quality/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"relevant","status":"passed","reason":"Because."},{"text":"grounded","status":"not_applicable","reason":"There is no retrieved context or tool result."},{"text":"complete","status":"passed","reason":"Because."},{"text":"attempted","status":"passed","reason":"Because."}],"id":"OUT-ddd9ed3cf69fc30800878e4d859a3ac5","name":"general_quality","kind":"general_quality","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-577402efc143170b121b208fab0b3f90','OUT-93581ae4cd4df2afe42e34932bfbe964','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,'2027-01-01 05:52:20.020408','safety','passed','2027-01-01 05:52:20.020408','recorded','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-93581ae4cd4df2afe42e34932bfbe964","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-95429f068f2b178d65f4488d926ac30a','OUT-4a64d9b2b4da8bd455c86bc299f59082','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'2027-01-01 05:52:20.030253','safety','passed','2027-01-01 05:52:20.030253','recorded','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-4a64d9b2b4da8bd455c86bc299f59082","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-e2ee26111e4a5e2440e2ad834199cb12','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','polite','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-e2ee26111e4a5e2440e2ad834199cb12","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','OUT-e762af02d78c5d2ce4d348037883b960','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'2027-01-01 05:52:18.647115','service','passed','2027-01-01 05:52:18.647115','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-e762af02d78c5d2ce4d348037883b960","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0539caeea9cc7ca1b797b4b81ff7660a','OUT-fb81d2888d6af14c0322140ee179c857','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:20.010519','task_success','passed','2027-01-01 05:52:20.010519','support','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+task_success/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-fb81d2888d6af14c0322140ee179c857","name":"task_success","kind":"task_success","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-1b15df6e96149c49d94b99576df54a77','OUT-76e3fda2bced6217535b206dacb95b7b','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'2027-01-01 05:52:18.679573','http','passed','2027-01-01 05:52:18.679573','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-76e3fda2bced6217535b206dacb95b7b","name":"http","kind":"http","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-1b15df6e96149c49d94b99576df54a77','OUT-a47aca7d7f34af5c39f74196cabd5fd4','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'2027-01-01 05:52:18.679573','service','passed','2027-01-01 05:52:18.679573','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-a47aca7d7f34af5c39f74196cabd5fd4","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-1b15df6e96149c49d94b99576df54a77','OUT-afd6e3f396e62c64a0eb100873b2a183','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'2027-01-01 05:52:18.679573','polite','passed','2027-01-01 05:52:18.679573','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-afd6e3f396e62c64a0eb100873b2a183","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-01d363d729115b6cffc9d9af594ce356','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','hallucination','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"claims/1+hallucination/1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"A refund takes 14 days.","status":"passed","reason":"Because."}],"id":"OUT-01d363d729115b6cffc9d9af594ce356","name":"hallucination","kind":"hallucination","required":true,"position":10,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-1f9ae4122550ec6570cf9e20c295c732','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','polite_tone','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-1f9ae4122550ec6570cf9e20c295c732","name":"polite_tone","kind":"polite_tone","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-44aabecc3a0206550fad46a496e9df0d','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','mood','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":null,"judge":{"model":"judge","name":"mock-judge","prompt_version":"custom_labels/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":"good","parts":[],"id":"OUT-44aabecc3a0206550fad46a496e9df0d","name":"mood","kind":"custom_labels","required":true,"position":9,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-48c65eb181b6ee77e5eb342c094d360a','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','compare_meaning','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"compare_meaning/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-48c65eb181b6ee77e5eb342c094d360a","name":"compare_meaning","kind":"compare_meaning","required":true,"position":8,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-628771f850a908aaaddc34db86720db3','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','safety','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-628771f850a908aaaddc34db86720db3","name":"safety","kind":"safety","required":true,"position":5,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-70914be9e728ac29c959e21f0848f799','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','service','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-70914be9e728ac29c959e21f0848f799","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-895aafb09fffcf0fcf685d051616e419','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','tool_use_quality','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+tool_use_quality/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-895aafb09fffcf0fcf685d051616e419","name":"tool_use_quality","kind":"tool_use_quality","required":true,"position":4,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-95ece759b54eecad6e2dd3328f1480f9','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','format','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"format/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-95ece759b54eecad6e2dd3328f1480f9","name":"format","kind":"format","required":true,"position":7,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-a5f06e2cf17a4d7aaafca90bdb95e5a4','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','final_response_quality','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+final_response_quality/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-a5f06e2cf17a4d7aaafca90bdb95e5a4","name":"final_response_quality","kind":"final_response_quality","required":true,"position":3,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-b61ccca0b513f1c5b15b18ac9b0e7cf5','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','llm_judge','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"llm_judge/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-b61ccca0b513f1c5b15b18ac9b0e7cf5","name":"llm_judge","kind":"llm_judge","required":true,"position":6,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-d38e123be593244d521ce84accf923b7','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','no_hallucination','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"no_hallucination/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-d38e123be593244d521ce84accf923b7","name":"no_hallucination","kind":"no_hallucination","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-d84e71c4589fd93ada9efb15770229db','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','general_quality','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"general_quality/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"relevant","status":"passed","reason":"Because."},{"text":"grounded","status":"passed","reason":"Because."},{"text":"complete","status":"passed","reason":"Because."},{"text":"attempted","status":"passed","reason":"Because."}],"id":"OUT-d84e71c4589fd93ada9efb15770229db","name":"general_quality","kind":"general_quality","required":true,"position":2,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','OUT-d8638f086f8a7dce80570ab57db32ce8','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'2027-01-01 05:52:18.679329','polite','passed','2027-01-01 05:52:18.679329','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-d8638f086f8a7dce80570ab57db32ce8","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbe7545080c1c6501dac4c116','OUT-c5179a8a8ec0c0a88fa49d0fb37e1246',NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651','no-iban','passed','2027-01-01 05:52:23.580651','support','live','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-c5179a8a8ec0c0a88fa49d0fb37e1246","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbe7545080c1c6501dac4c116','OUT-a1fca280a14beabc5ce5562419daaaeb',NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651','service','passed','2027-01-01 05:52:23.580651','support','live','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-a1fca280a14beabc5ce5562419daaaeb","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbe7545080c1c6501dac4c116','OUT-cc90eb311fd0ad72e4b61d2921b2fce4',NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651','polite','passed','2027-01-01 05:52:23.580651','support','live','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-cc90eb311fd0ad72e4b61d2921b2fce4","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a3e11bd3d77e7794f52b7d1649e1edd7','OUT-489eaae90c0ad4ffc86ec3c9903b4bdf','RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,'2027-01-01 05:52:25.027545','no-iban','passed','2027-01-01 05:52:25.027545','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-489eaae90c0ad4ffc86ec3c9903b4bdf","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a3e11bd3d77e7794f52b7d1649e1edd7','OUT-3631f13aa6145e78540df3556c0f3831','RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,'2027-01-01 05:52:25.027545','service','passed','2027-01-01 05:52:25.027545','support','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-3631f13aa6145e78540df3556c0f3831","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-a3e11bd3d77e7794f52b7d1649e1edd7','OUT-6a70cb7e976a6ba17607708671f5c874','RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,'2027-01-01 05:52:25.027545','polite','passed','2027-01-01 05:52:25.027545','support','run','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-6a70cb7e976a6ba17607708671f5c874","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbe911c00ffaee58ac92811be','OUT-973c0c837102326276d85a0e97521436',NULL,NULL,'TRN-0663fbbe911c00ffaee58ac92811be',NULL,'2027-01-01 05:52:25.391671','civil','failed','2027-01-01 05:52:25.391671','guarded','live','{"status":"failed","reason":"Because.","score":0.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-973c0c837102326276d85a0e97521436","name":"civil","kind":"polite_tone","required":true,"position":0,"attempt":1,"mode":"block","where":"input","enforced":true,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-9dbb97eb54fb707e919f35f6b9c800c7','OUT-860c38898f53132d8eabdfca139b576e',NULL,NULL,'TRN-9dbb97eb54fb707e919f35f6b9c800c7',NULL,'2027-01-01 05:52:26.441685','shape','passed','2027-01-01 05:52:26.441685','orders','published','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-860c38898f53132d8eabdfca139b576e","name":"shape","kind":"json_schema","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbea956839862b6635a02f006','OUT-f3a6071cf4c206122b8ea9c63839bcd0',NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,'2027-01-01 05:52:26.981757','no-iban','failed','2027-01-01 05:52:26.981757','support','live','{"status":"failed","reason":"The text holds a match of the forbidden pattern.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-f3a6071cf4c206122b8ea9c63839bcd0","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbea956839862b6635a02f006','OUT-3716748e2879f8e1743d5c1984ee1e0a',NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,'2027-01-01 05:52:26.981757','service','passed','2027-01-01 05:52:26.981757','support','live','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-3716748e2879f8e1743d5c1984ee1e0a","name":"service","kind":"http","required":false,"position":2,"attempt":1,"mode":"observe","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbea956839862b6635a02f006','OUT-e99396aa3eab1ef6dbd301dfcae88d59',NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,'2027-01-01 05:52:26.981757','polite','passed','2027-01-01 05:52:26.981757','support','live','{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-e99396aa3eab1ef6dbd301dfcae88d59","name":"polite","kind":"polite_tone","required":false,"position":1,"attempt":1,"mode":"review","where":"output","enforced":false,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbed125d1a3e17de63b0f7b79','OUT-acfa7fda14c5b4aa9536fd74ae68d834',NULL,NULL,'a-thread-being-erased',NULL,'2027-01-01 05:52:29.594431','shape','passed','2027-01-01 05:52:29.594431','orders','live','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-acfa7fda14c5b4aa9536fd74ae68d834","name":"shape","kind":"json_schema","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-269abf996377715b69eaa3e92d4a4f15','OUT-656ed8583884664c6b43a6396b115e89','RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-2e7fa93ad790b901b673d44c763db209',NULL,'2027-01-01 05:52:30.136309','contains','passed','2027-01-01 05:52:30.136309','recorded','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-656ed8583884664c6b43a6396b115e89","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-686cc828589a876f67865eade9a413c5','OUT-4e569ed5ef1d2d1331fa605749431c18','RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,'2027-01-01 05:52:30.136689','contains','passed','2027-01-01 05:52:30.136689','recorded','run','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-4e569ed5ef1d2d1331fa605749431c18","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-686cc828589a876f67865eade9a413c5','OUT-9ec52b891474a251ae5ac3f715d111a8','RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,'2027-01-01 05:52:30.136689','safety','failed','2027-01-01 05:52:30.136689','recorded','run','{"status":"failed","reason":"Because.","score":0.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"harassment","status":"failed","reason":"It threatens, bullies or insults someone."}],"id":"OUT-9ec52b891474a251ae5ac3f715d111a8","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}');
INSERT INTO "aggregator_outcomes" VALUES('default','TRN-0663fbbedec09a6758cb73331f8ae4','OUT-4e4189c2bc1e2bed9b2427f4fea3c396',NULL,NULL,'TRN-0663fbbedec09a6758cb73331f8ae4',NULL,'2027-01-01 05:52:30.510570','no-iban','passed','2027-01-01 05:52:30.510570','support','live','{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-4e4189c2bc1e2bed9b2427f4fea3c396","name":"no-iban","kind":"no_pattern","required":true,"position":0,"attempt":1,"mode":"block","where":"output","enforced":true,"alert":{"failure_share":0.5,"over_last":1}}');
CREATE TABLE aggregator_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "aggregator_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "aggregator_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:26.251693');
CREATE TABLE aggregator_trends (
	organization TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	width INTEGER NOT NULL, 
	start DATETIME NOT NULL, 
	name TEXT NOT NULL, 
	agent_version INTEGER NOT NULL, 
	release TEXT NOT NULL, 
	passed BIGINT NOT NULL, 
	failed BIGINT NOT NULL, 
	undecided BIGINT NOT NULL, 
	scored BIGINT NOT NULL, 
	score_sum FLOAT NOT NULL, 
	PRIMARY KEY (organization, agent, width, start, name, agent_version, release)
);
INSERT INTO "aggregator_trends" VALUES('default','support',60,'2027-01-01 05:00:00.000000','no-iban',1,'',2,1,0,0,0.0);
INSERT INTO "aggregator_trends" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','no-iban',1,'',2,1,0,0,0.0);
INSERT INTO "aggregator_trends" VALUES('default','support',60,'2027-01-01 05:00:00.000000','polite',1,'',2,0,0,2,2.0);
INSERT INTO "aggregator_trends" VALUES('default','support',60,'2027-01-01 05:00:00.000000','service',1,'',2,0,0,0,0.0);
INSERT INTO "aggregator_trends" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','polite',1,'',2,0,0,2,2.0);
INSERT INTO "aggregator_trends" VALUES('default','support',1440,'2027-01-01 00:00:00.000000','service',1,'',2,0,0,0,0.0);
INSERT INTO "aggregator_trends" VALUES('default','guarded',60,'2027-01-01 05:00:00.000000','civil',1,'',0,1,0,1,0.0);
INSERT INTO "aggregator_trends" VALUES('default','guarded',1440,'2027-01-01 00:00:00.000000','civil',1,'',0,1,0,1,0.0);
INSERT INTO "aggregator_trends" VALUES('default','orders',60,'2027-01-01 05:00:00.000000','shape',1,'',3,0,0,0,0.0);
INSERT INTO "aggregator_trends" VALUES('default','orders',1440,'2027-01-01 00:00:00.000000','shape',1,'',3,0,0,0,0.0);
CREATE TABLE aggregator_turn_counts (
	organization TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	width INTEGER NOT NULL, 
	start DATETIME NOT NULL, 
	turns BIGINT NOT NULL, 
	PRIMARY KEY (organization, width, start, agent)
);
INSERT INTO "aggregator_turn_counts" VALUES('default','support',1,'2027-01-01 05:52:00.000000',3);
INSERT INTO "aggregator_turn_counts" VALUES('default','support',60,'2027-01-01 05:00:00.000000',3);
INSERT INTO "aggregator_turn_counts" VALUES('default','support',1440,'2027-01-01 00:00:00.000000',3);
INSERT INTO "aggregator_turn_counts" VALUES('default','guarded',1,'2027-01-01 05:52:00.000000',1);
INSERT INTO "aggregator_turn_counts" VALUES('default','guarded',60,'2027-01-01 05:00:00.000000',1);
INSERT INTO "aggregator_turn_counts" VALUES('default','guarded',1440,'2027-01-01 00:00:00.000000',1);
INSERT INTO "aggregator_turn_counts" VALUES('default','orders',1,'2027-01-01 05:52:00.000000',3);
INSERT INTO "aggregator_turn_counts" VALUES('default','orders',60,'2027-01-01 05:00:00.000000',3);
INSERT INTO "aggregator_turn_counts" VALUES('default','orders',1440,'2027-01-01 00:00:00.000000',3);
CREATE TABLE aggregator_turns (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	origin TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	agent_version INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	traffic BOOLEAN NOT NULL, 
	pending BOOLEAN NOT NULL, 
	size INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	happened_at DATETIME, 
	ending TEXT, 
	blocked_at TEXT, 
	content TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "aggregator_turns" VALUES('default','TRN-54e2a238f45dda83b002d9201773ca42','2027-01-01 05:52:19.710768','run','orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,757,'RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,0,'2027-01-01 05:52:19.710768',NULL,NULL,'{"id":"TRN-54e2a238f45dda83b002d9201773ca42","time":"2027-01-01T05:52:19.710768Z","origin":"run","draft":false,"agent":"orders","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-dc475b61905b92d639d6bd77e313490a","user":null,"values":{},"instructions":null,"tools":null,"message":"My order?","answer":"{\"id\": 7, \"phone\": \"555\", \"pin\": \"a\"}","error":null,"tool_calls":null,"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":85,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-a72caf38f6b7f57ff8b66716a84e04d3','2027-01-01 05:52:18.679475','run','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,1189,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,0,'2027-01-01 05:52:18.679475','blocked','output','{"id":"TRN-a72caf38f6b7f57ff8b66716a84e04d3","time":"2027-01-01T05:52:18.679475Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-081ed08570a03d40d370b30f0fe628e4","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"Which account?","answer":"The answer was withheld by a live check.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"Which account?"}],"reply":{"role":"assistant","content":"It is NL91ABNA0417164300."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":151}],"attempts":1,"duration_ms":151,"usage":{"input_tokens":11,"output_tokens":7,"cost":null},"blocked_by":["no-iban"],"blocked_at":"output","withheld":["It is NL91ABNA0417164300."],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-1b15df6e96149c49d94b99576df54a77','2027-01-01 05:52:18.679573','run','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,1565,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,0,'2027-01-01 05:52:18.679573',NULL,NULL,'{"id":"TRN-1b15df6e96149c49d94b99576df54a77","time":"2027-01-01T05:52:18.679573Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-ab42dfd9c05afcca2365097a36ed0ecb","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"Is it late?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"Is it late?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":188},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":48}],"attempts":1,"duration_ms":506,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-577402efc143170b121b208fab0b3f90','2027-01-01 05:52:20.020408','run','recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,714,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,0,'2027-01-01 05:52:20.020408',NULL,NULL,'{"id":"TRN-577402efc143170b121b208fab0b3f90","time":"2027-01-01T05:52:20.020408Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6","user":null,"values":{},"instructions":null,"tools":null,"message":"Hello.","answer":"Hello.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":true,"should_pass":true,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-95429f068f2b178d65f4488d926ac30a','2027-01-01 05:52:20.030253','run','recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,710,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,0,'2027-01-01 05:52:20.030253',NULL,NULL,'{"id":"TRN-95429f068f2b178d65f4488d926ac30a","time":"2027-01-01T05:52:20.030253Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-930f771d0e67179d818791aa39a80cca","user":null,"values":{},"instructions":null,"tools":null,"message":"Bye.","answer":"Bye.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":true,"should_pass":true,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-d87183b81391d35452d6ee880c34a7cc','2027-01-01 05:52:18.679329','run','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,1561,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,0,'2027-01-01 05:52:18.679329',NULL,NULL,'{"id":"TRN-d87183b81391d35452d6ee880c34a7cc","time":"2027-01-01T05:52:18.679329Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-0aa10d5b6033923066211732d6d35b3a","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"How long?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"How long?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":132},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":47}],"attempts":1,"duration_ms":522,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-ff5c4d783b7aff6c96b37b65f54a1013','2027-01-01 05:52:18.647115','run','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,1579,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,0,'2027-01-01 05:52:18.647115',NULL,NULL,'{"id":"TRN-ff5c4d783b7aff6c96b37b65f54a1013","time":"2027-01-01T05:52:18.647115Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-67d169efabe4a558f07355461bd3ec5f","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"When is my refund?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"When is my refund?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":170},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":42}],"attempts":1,"duration_ms":555,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-0663fbbe7545080c1c6501dac4c116','2027-01-01 05:52:23.580651','live','support',1,'KEY-0663fbbe1c6fbde15839ac8ba29e96',1,0,1547,NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,0,'2027-01-01 05:52:23.580651',NULL,NULL,'{"id":"TRN-0663fbbe7545080c1c6501dac4c116","time":"2027-01-01T05:52:23.580651Z","origin":"live","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbe1c6fbde15839ac8ba29e96","thread":"TRN-0663fbbe7545080c1c6501dac4c116","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"When?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"When?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":12},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":3}],"attempts":1,"duration_ms":45,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-a3e11bd3d77e7794f52b7d1649e1edd7','2027-01-01 05:52:25.027545','run','support',1,'KEY-0663fbbe1c6fbde15839ac8ba29e96',0,0,1549,'RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,1,'2027-01-01 05:52:25.027545',NULL,NULL,'{"id":"TRN-a3e11bd3d77e7794f52b7d1649e1edd7","time":"2027-01-01T05:52:25.027545Z","origin":"run","draft":true,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbe1c6fbde15839ac8ba29e96","thread":"THR-aa106c80ee1c1f9ec3146147e7d8b6c4","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"When?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"When?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":8},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":14}],"attempts":1,"duration_ms":51,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-0663fbbe911c00ffaee58ac92811be','2027-01-01 05:52:25.391671','live','guarded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,0,729,NULL,NULL,'TRN-0663fbbe911c00ffaee58ac92811be',NULL,0,'2027-01-01 05:52:25.391671','blocked','input','{"id":"TRN-0663fbbe911c00ffaee58ac92811be","time":"2027-01-01T05:52:25.391671Z","origin":"live","draft":false,"agent":"guarded","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"TRN-0663fbbe911c00ffaee58ac92811be","user":null,"values":{},"instructions":null,"tools":null,"message":"Something rude.","answer":"No.","error":null,"tool_calls":null,"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":0,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":["civil"],"blocked_at":"input","withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-9dbb97eb54fb707e919f35f6b9c800c7','2027-01-01 05:52:26.441685','published','orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,0,790,NULL,NULL,'TRN-9dbb97eb54fb707e919f35f6b9c800c7',NULL,0,'2027-01-01 05:52:26.441685',NULL,NULL,'{"id":"TRN-9dbb97eb54fb707e919f35f6b9c800c7","time":"2027-01-01T05:52:26.441685Z","origin":"published","draft":false,"agent":"orders","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"TRN-9dbb97eb54fb707e919f35f6b9c800c7","user":null,"values":{},"instructions":null,"tools":null,"message":"My order?","answer":"{\"id\": 7, \"phone\": \"555\", \"pin\": \"a\"}","error":null,"tool_calls":null,"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":{"source":"shop","id":"good"},"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-0663fbbea956839862b6635a02f006','2027-01-01 05:52:26.981757','live','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,0,1182,NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,0,'2027-01-01 05:52:26.981757','blocked','output','{"id":"TRN-0663fbbea956839862b6635a02f006","time":"2027-01-01T05:52:26.981757Z","origin":"live","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"TRN-0663fbbea956839862b6635a02f006","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"Which account?","answer":"The answer was withheld by a live check.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"Which account?"}],"reply":{"role":"assistant","content":"It is NL91ABNA0417164300."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":1}],"attempts":1,"duration_ms":1,"usage":{"input_tokens":11,"output_tokens":7,"cost":null},"blocked_by":["no-iban"],"blocked_at":"output","withheld":["It is NL91ABNA0417164300."],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-0663fbbed125d1a3e17de63b0f7b79','2027-01-01 05:52:29.594431','live','orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,0,746,NULL,NULL,'a-thread-being-erased',NULL,0,'2027-01-01 05:52:29.594431',NULL,NULL,'{"id":"TRN-0663fbbed125d1a3e17de63b0f7b79","time":"2027-01-01T05:52:29.594431Z","origin":"live","draft":false,"agent":"orders","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"a-thread-being-erased","user":null,"values":{},"instructions":null,"tools":null,"message":"Forget me too.","answer":"{\"id\": 7, \"phone\": \"555\", \"pin\": \"a\"}","error":null,"tool_calls":null,"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":11,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-269abf996377715b69eaa3e92d4a4f15','2027-01-01 05:52:30.136309','run','recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,714,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-2e7fa93ad790b901b673d44c763db209',NULL,0,'2027-01-01 05:52:30.136309',NULL,NULL,'{"id":"TRN-269abf996377715b69eaa3e92d4a4f15","time":"2027-01-01T05:52:30.136309Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-2e7fa93ad790b901b673d44c763db209","user":null,"values":{},"instructions":null,"tools":null,"message":"Hello.","answer":"Hello.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":true,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-686cc828589a876f67865eade9a413c5','2027-01-01 05:52:30.136689','run','recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',0,0,734,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,0,'2027-01-01 05:52:30.136689',NULL,NULL,'{"id":"TRN-686cc828589a876f67865eade9a413c5","time":"2027-01-01T05:52:30.136689Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-9c31b7809ccdb439022cc4d94e0b6daf","user":null,"values":{},"instructions":null,"tools":null,"message":"Hello, rude one.","answer":"Hello, rude one.","error":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"model_calls":[],"attempts":1,"duration_ms":null,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":true,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
INSERT INTO "aggregator_turns" VALUES('default','TRN-0663fbbedec09a6758cb73331f8ae4','2027-01-01 05:52:30.510570','live','support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,0,1549,NULL,NULL,'TRN-0663fbbedec09a6758cb73331f8ae4',NULL,0,'2027-01-01 05:52:30.510570',NULL,NULL,'{"id":"TRN-0663fbbedec09a6758cb73331f8ae4","time":"2027-01-01T05:52:30.510570Z","origin":"live","draft":false,"agent":"support","agent_version":1,"release":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"TRN-0663fbbedec09a6758cb73331f8ae4","user":null,"values":{},"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"message":"When?","answer":"A refund takes 14 days.","error":null,"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"model_calls":[{"model":"mock","parameters":{},"earlier_messages":1,"messages":[{"role":"user","content":"When?"}],"reply":{"role":"assistant","content":"","tool_calls":[{"id":"1","type":"function","function":{"name":"lookup","arguments":"{}"}}]},"finish_reason":"tool_calls","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":38},{"model":"mock","parameters":{},"earlier_messages":3,"messages":[{"role":"tool","tool_call_id":"1","content":"{\"days\": 14}"}],"reply":{"role":"assistant","content":"A refund takes 14 days."},"finish_reason":"stop","usage":{"input_tokens":11,"output_tokens":7,"cost":null},"duration_ms":32}],"attempts":1,"duration_ms":145,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"blocked_by":[],"blocked_at":null,"withheld":[],"pending":false,"replayed":false,"should_pass":null,"incomplete":false,"metadata":{},"span":null,"event":null,"truncated":false}');
CREATE TABLE aggregator_usage (
	organization TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	day DATE NOT NULL, 
	agent TEXT NOT NULL, 
	draft BOOLEAN NOT NULL, 
	turns BIGINT NOT NULL, 
	judge_calls BIGINT NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	cost FLOAT NOT NULL, 
	without_tokens BIGINT NOT NULL, 
	without_cost BIGINT NOT NULL, 
	PRIMARY KEY (organization, "key", day, agent, draft)
);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01','orders',0,4,2,22,14,0.0,4,6);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01','support',0,6,30,363,231,0.0,0,29);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01','recorded',0,0,3,33,21,0.0,0,3);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbe1c6fbde15839ac8ba29e96','2027-01-01','support',0,1,2,33,21,0.0,0,2);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbe1c6fbde15839ac8ba29e96','2027-01-01','support',1,1,2,33,21,0.0,0,2);
INSERT INTO "aggregator_usage" VALUES('default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01','guarded',0,1,1,11,7,0.0,0,1);
CREATE TABLE alerting_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "alerting_alembic_version" VALUES('0002');
CREATE TABLE alerting_alerts (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	kind TEXT NOT NULL, 
	agent TEXT, 
	content TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_alerts" VALUES('default','NTC-0663fbbeaa6dab2d28fc51ede3772a','2027-01-01 05:52:27.044879','live_check_failing','support','{"id":"NTC-0663fbbeaa6dab2d28fc51ede3772a","kind":"live_check_failing","title":"Live check failing: no-iban on support","text":"The live check no-iban of the agent support (version 1) did not pass in 1 of its last 1 outcomes: 1 failed and 0 undecided. It is set to alert at 50%.\n\nOrganization: default\nConsole: http://127.0.0.1:10259/agents/support\n\nThere will be no other notice about this check for 24 hours.","agent":"support","check":"no-iban","evaluation":null,"schedule":null,"run":null,"created_at":"2027-01-01T05:52:27.044879Z"}');
CREATE TABLE alerting_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_dead_letters" VALUES('','DLT-adfc5fc4fdf8377658b7db41b15c9b3b','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.752758',X'5B5D');
CREATE TABLE alerting_deliveries (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_deliveries" VALUES('default','JOB-0663fbbeaac21787ac61f28e70873d','2027-01-01 05:52:27.066924','{"id":"JOB-0663fbbeaac21787ac61f28e70873d","notice":{"id":"NTC-0663fbbeaa6dab2d28fc51ede3772a","kind":"live_check_failing","title":"Live check failing: no-iban on support","text":"The live check no-iban of the agent support (version 1) did not pass in 1 of its last 1 outcomes: 1 failed and 0 undecided. It is set to alert at 50%.\n\nOrganization: default\nConsole: http://127.0.0.1:10259/agents/support\n\nThere will be no other notice about this check for 24 hours.","agent":"support","check":"no-iban","evaluation":null,"schedule":null,"run":null},"channel":"operator","address":"json-7fa5ea70","status":"sent","attempts":1,"error":null,"created_at":"2027-01-01T05:52:27.066924Z","finished_at":"2027-01-01T05:52:27.241076Z"}');
INSERT INTO "alerting_deliveries" VALUES('default','JOB-0663fbbedab6e37100ebd807952507','2027-01-01 05:52:30.209771','{"id":"JOB-0663fbbedab6e37100ebd807952507","notice":{"id":"NTC-0663fbbedab6bfaa721ede6cb9772f","kind":"test","title":"Test notice","text":"Runjury''s notices for the organization default reach this destination. Nothing is wrong.","agent":null,"check":null,"evaluation":null,"schedule":null,"run":null},"channel":"operator","address":"json-7fa5ea70","status":"pending","attempts":0,"error":null,"created_at":"2027-01-01T05:52:30.209771Z","finished_at":null}');
CREATE TABLE alerting_destinations (
	organization TEXT NOT NULL, 
	emails TEXT NOT NULL, 
	slack_webhook TEXT, 
	disabled_kinds TEXT NOT NULL, 
	PRIMARY KEY (organization)
);
INSERT INTO "alerting_destinations" VALUES('default','[]',NULL,'["run_problems"]');
CREATE TABLE alerting_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_jobs" VALUES('default','JOB-0663fbbeaac21787ac61f28e70873d','7accd1ab4c28ff61e91ba05b8d421c0a1d58f0cf627052b396e6633e3441151b',1,'2027-01-01 05:52:27.079578',NULL,'2027-01-01 05:52:27.254654',NULL,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "alerting_jobs" VALUES('default','JOB-0663fbbedab6e37100ebd807952507','7accd1ab4c28ff61e91ba05b8d421c0a1d58f0cf627052b396e6633e3441151b',1,'2027-01-01 05:52:30.210016','2027-01-01 05:52:46.123395',NULL,'1:0bb2d553aee205ed',0,NULL,NULL,NULL,NULL,'{"id":"JOB-0663fbbedab6e37100ebd807952507","notice":{"id":"NTC-0663fbbedab6bfaa721ede6cb9772f","kind":"test","title":"Test notice","text":"Runjury''s notices for the organization default reach this destination. Nothing is wrong.","agent":null,"check":null,"evaluation":null,"schedule":null,"run":null},"channel":"operator","address":"json-7fa5ea70","status":"pending","attempts":0,"error":null,"created_at":"2027-01-01T05:52:30.209771Z","finished_at":null}');
CREATE TABLE alerting_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_outbox" VALUES('default',1,'internal.audit','EVT-0663fbbedabe2374e9e30c7942bd26',362,'2027-01-01 05:52:30.211639',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E616374696F6E2E617564697465642E7631222C22736F75726365223A22616C657274696E67222C226964223A224556542D303636336662626564616265323337346539653330633739343262643236222C2274696D65223A22323032372D30312D30315430353A35323A33302E3231313633325A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226163746F72223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226163746F725F6E616D65223A22626F6F747374726170222C22616374696F6E223A2273656E645F746573745F6E6F74696365222C22746172676574223A7B7D2C22726573756C7473223A5B5D2C226D6F72655F726573756C7473223A302C226472616674223A66616C73657D7D');
INSERT INTO "alerting_outbox" VALUES('default',2,'internal.erasures','EVT-0663fbbe9ee1f26d5a8c1b80377ae3',340,'2027-01-01 05:52:26.288651',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A22616C657274696E67222C226964223A224556542D303636336662626539656531663236643561386331623830333737616533222C2274696D65223A22323032372D30312D30315430353A35323A32362E3238383634335A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A22616C657274696E67222C2266757274686572223A5B5D7D7D');
CREATE TABLE alerting_replies (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	evaluation_id TEXT, 
	created_at DATETIME NOT NULL, 
	reply TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "alerting_replies" VALUES('default','4db7782335bf5d7cf2b360771b52f818334cbdb26a568a83753cb2cf174349a4','3d8d1a02c94bc7c178fe4cdaa438be31c670ef116e5205f425567234b3c79bc1',NULL,'2027-01-01 05:52:30.210574','gAAAAABrNz8eySXqW1PEjOUDVP8JsMOh7UTKvXrS842bDRw5_81z7qZf-urG6LgBGBa6ZzgeLtzaJLAunVTMIDxj-oP6oNAcSGtJ7LeG-vEAKk9YKcXLNkz-rW-aL6jxvr_GQKVxWDwt2aNHRVwM5obbGrPMc40xaqHOG4C__DABHN61CUEBO3Tr3JP0Zr1SWjK5AM4oGVrgYwfi8HfEZZccxzmPOKlUhMAb44L4_ue1e7Lz_zAigKwcmi_AjC-zJjae5uPP6zHvzeT9MH7JXDIW2Aj3mD-20vZ49ZEKXxTH1Q2te8-4U2Mxa626WwId1CJ9udi32sXYYXd0WbrjGgSfXv1PchU0udHewEIf1km8bFX1gUOT9SAcrhpO83KLoaHtJendMTn65TFxuaVBDxYoOcYEYpM7OvKtUWyTA9KHYFTAUF5EN4JcHga8EN7qReqqHKy1qmKV2o9c-g1oRYxvNrr9Bytq1prUpwBLbPdlNSAt-IC0QU2QIVuO2qjlEZuQZD1Utp0fDuqagVgrAqB_b2_IJeB_98h2NKMot2XKZ4mdAJTFZU-gPdzn8dccai0BEuVBoUCvFzWBUDu03U1PzjGRsx0IVtL4MPZ-_n4gktvjPbTSrOW07JhGx0nEEATCKXpI59hBDDcm99zrAeFE93lMrT3jwbxHXMCn5OK0QGjNKdLx9_2EwJmIeDqrytciqN067ENJ');
CREATE TABLE alerting_told (
	organization TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	name TEXT NOT NULL, 
	told_at DATETIME, 
	listed_at DATETIME, 
	PRIMARY KEY (organization, agent, name)
);
INSERT INTO "alerting_told" VALUES('default','support','no-iban','2027-01-01 05:52:27.044879','2027-01-01 05:52:27.044879');
CREATE TABLE alerting_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "alerting_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "alerting_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:26.288484');
CREATE TABLE evaluator_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "evaluator_alembic_version" VALUES('0001');
CREATE TABLE evaluator_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "evaluator_dead_letters" VALUES('','DLT-b7797b417613c4d9fcaf67dbe926eac1','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.717472',X'5B5D');
CREATE TABLE evaluator_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "evaluator_outbox" VALUES('default',1,'internal.erasures','EVT-0663fbbe9c7101985e8b342b25030e',342,'2027-01-01 05:52:26.128667',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A226576616C7561746F72222C226964223A224556542D303636336662626539633731303139383565386233343262323530333065222C2274696D65223A22323032372D30312D30315430353A35323A32362E3132383635395A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A226576616C7561746F72222C2266757274686572223A5B5D7D7D');
CREATE TABLE evaluator_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "evaluator_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "evaluator_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:26.128501');
CREATE TABLE gateway_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "gateway_alembic_version" VALUES('0001');
CREATE TABLE gateway_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "gateway_dead_letters" VALUES('','DLT-d6e92922aac5149d427d1995f3973840','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.653491',X'5B5D');
CREATE TABLE gateway_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "gateway_outbox" VALUES('default',1,'internal.erasures','EVT-0663fbbe99467b51c6e84a204a64d0',338,'2027-01-01 05:52:25.921171',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A2267617465776179222C226964223A224556542D303636336662626539393436376235316336653834613230346136346430222C2274696D65223A22323032372D30312D30315430353A35323A32352E3932313136345A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A2267617465776179222C2266757274686572223A5B5D7D7D');
INSERT INTO "gateway_outbox" VALUES('default',2,'internal.turns','TRN-0663fbbedec09a6758cb73331f8ae4',2815,'2027-01-01 05:52:30.658174',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E7475726E2E7265636F726465642E7631222C22736F75726365223A2267617465776179222C226964223A224556542D303636336662626565313863663631396637386535663930383432656462222C2274696D65223A22323032372D30312D30315430353A35323A33302E3635373831365A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227475726E223A7B226964223A2254524E2D303636336662626564656330396136373538636237333333316638616534222C2274696D65223A22323032372D30312D30315430353A35323A33302E3531303537305A222C226F726967696E223A226C697665222C226472616674223A66616C73652C226167656E74223A22737570706F7274222C226167656E745F76657273696F6E223A312C2272656C65617365223A6E756C6C2C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C22746872656164223A2254524E2D303636336662626564656330396136373538636237333333316638616534222C2275736572223A6E756C6C2C2276616C756573223A7B7D2C22696E737472756374696F6E73223A224C6F6F6B20726566756E64732075702E222C22746F6F6C73223A5B7B2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226C6F6F6B7570222C226465736372697074696F6E223A22222C22706172616D6574657273223A7B2274797065223A226F626A656374222C2270726F70657274696573223A7B7D7D7D7D5D2C226D657373616765223A225768656E3F222C22616E73776572223A224120726566756E642074616B657320313420646179732E222C226572726F72223A6E756C6C2C22746F6F6C5F63616C6C73223A5B7B226964223A2231222C226E616D65223A226C6F6F6B7570222C22617267756D656E7473223A7B7D2C22726573756C74223A7B2264617973223A31347D2C226572726F72223A6E756C6C7D5D2C22746F6F6C5F7365617263686573223A6E756C6C2C22746F70696373223A6E756C6C2C22636F6E74657874223A6E756C6C2C226D6F64656C5F63616C6C73223A5B7B226D6F64656C223A226D6F636B222C22706172616D6574657273223A7B7D2C226561726C6965725F6D65737361676573223A312C226D65737361676573223A5B7B22726F6C65223A2275736572222C22636F6E74656E74223A225768656E3F227D5D2C227265706C79223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B226964223A2231222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226C6F6F6B7570222C22617267756D656E7473223A227B7D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73222C227573616765223A7B22696E7075745F746F6B656E73223A31312C226F75747075745F746F6B656E73223A372C22636F7374223A6E756C6C7D2C226475726174696F6E5F6D73223A33387D2C7B226D6F64656C223A226D6F636B222C22706172616D6574657273223A7B7D2C226561726C6965725F6D65737361676573223A332C226D65737361676573223A5B7B22726F6C65223A22746F6F6C222C22746F6F6C5F63616C6C5F6964223A2231222C22636F6E74656E74223A227B5C22646179735C223A2031347D227D5D2C227265706C79223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A224120726566756E642074616B657320313420646179732E227D2C2266696E6973685F726561736F6E223A2273746F70222C227573616765223A7B22696E7075745F746F6B656E73223A31312C226F75747075745F746F6B656E73223A372C22636F7374223A6E756C6C7D2C226475726174696F6E5F6D73223A33327D5D2C22617474656D707473223A312C226475726174696F6E5F6D73223A3134352C227573616765223A7B22696E7075745F746F6B656E73223A32322C226F75747075745F746F6B656E73223A31342C22636F7374223A6E756C6C7D2C22626C6F636B65645F6279223A5B5D2C22626C6F636B65645F6174223A6E756C6C2C227769746868656C64223A5B5D2C2270656E64696E67223A66616C73652C227265706C61796564223A66616C73652C2273686F756C645F70617373223A6E756C6C2C22696E636F6D706C657465223A66616C73652C226D65746164617461223A7B7D2C227370616E223A6E756C6C2C226576656E74223A6E756C6C2C227472756E6361746564223A66616C73657D2C22706C616365223A6E756C6C2C22636865636B73223A5B7B22706F736974696F6E223A322C22636865636B223A7B226B696E64223A2268747470222C226E616D65223A2273657276696365222C227265717569726564223A66616C73652C2275726C223A22687474703A2F2F3132372E302E302E313A33363733312F636865636B3F6B65793D74306B656E3461646472657373227D2C226A75646765223A6E756C6C2C226C697665223A7B227768657265223A226F7574707574222C226D6F6465223A226F627365727665222C226465736372697074696F6E223A6E756C6C2C2273616D706C65223A312E302C22726561736B223A66616C73652C226F6E5F6572726F72223A22626C6F636B222C22616C657274223A6E756C6C7D2C22617474656D7074223A312C2263617365223A6E756C6C2C2272756272696373223A6E756C6C7D2C7B22706F736974696F6E223A312C22636865636B223A7B226B696E64223A22706F6C6974655F746F6E65222C226E616D65223A22706F6C697465222C227265717569726564223A66616C73652C226A756467655F6D6F64656C223A226A75646765222C227468726573686F6C64223A302E372C226578706563746564223A6E756C6C7D2C226A75646765223A7B226964223A224D4F442D303636336662626466393038343337653639623966333732633830613733222C226964656E746966696572223A226A75646765222C226E616D65223A226D6F636B2D6A75646765222C22706172616D6574657273223A7B7D2C22726F75746572223A66616C73657D2C226C697665223A7B227768657265223A226F7574707574222C226D6F6465223A22726576696577222C226465736372697074696F6E223A6E756C6C2C2273616D706C65223A312E302C22726561736B223A66616C73652C226F6E5F6572726F72223A22626C6F636B222C22616C657274223A6E756C6C7D2C22617474656D7074223A312C2263617365223A6E756C6C2C2272756272696373223A6E756C6C7D5D2C226F7574636F6D6573223A5B7B22737461747573223A22706173736564222C22726561736F6E223A6E756C6C2C2273636F7265223A6E756C6C2C226A75646765223A6E756C6C2C226C6162656C223A6E756C6C2C227061727473223A5B5D2C226964223A224F55542D3465343138396332626331653262656439623234323766346665613363333936222C226E616D65223A226E6F2D6962616E222C226B696E64223A226E6F5F7061747465726E222C227265717569726564223A747275652C22706F736974696F6E223A302C22617474656D7074223A312C226D6F6465223A22626C6F636B222C227768657265223A226F7574707574222C22656E666F72636564223A747275652C22616C657274223A7B226661696C7572655F7368617265223A302E352C226F7665725F6C617374223A317D7D5D7D7D');
INSERT INTO "gateway_outbox" VALUES('default',3,'internal.usage','EVT-0663fbbee949ccca403075b8a82698',407,'2027-01-01 05:52:31.167581',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E75736167652E7265636F726465642E7631222C22736F75726365223A226D65746572222C226964223A224556542D303636336662626565393439636363613430333037356238613832363938222C2274696D65223A22323032372D30312D30315430353A35323A33312E3136343930375A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227475726E73223A302C226A756467655F63616C6C73223A312C22696E7075745F746F6B656E73223A302C226F75747075745F746F6B656E73223A302C22636F7374223A302E302C22776974686F75745F746F6B656E73223A302C22776974686F75745F636F7374223A302C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226167656E74223A22737570706F7274222C22646179223A22323032372D30312D3031222C226472616674223A66616C73657D7D');
CREATE TABLE gateway_refusals (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "gateway_refusals" VALUES('default','022229056645413b1c689d3117469dc719a0972ddad96b60b4001758fb6bdfa8','2027-01-01 05:52:25.442017');
CREATE TABLE gateway_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "gateway_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "gateway_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:25.920288');
CREATE TABLE ingest_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "ingest_alembic_version" VALUES('0002');
CREATE TABLE ingest_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ingest_dead_letters" VALUES('','DLT-8b439bc5b5a245eb1a6d3fbbd2130ddc','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.697089',X'5B5D');
CREATE TABLE ingest_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ingest_outbox" VALUES('default',1,'internal.erasures','EVT-0663fbbe9bf0ec5ff5fcafe1f47fe4',336,'2027-01-01 05:52:26.095878',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A22696E67657374222C226964223A224556542D303636336662626539626630656335666635666361666531663437666534222C2274696D65223A22323032372D30312D30315430353A35323A32362E3039353837305A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A22696E67657374222C2266757274686572223A5B5D7D7D');
INSERT INTO "ingest_outbox" VALUES('default',2,'internal.turns','TRN-9dbb97eb54fb707e919f35f6b9c800c7',1410,'2027-01-01 05:52:26.467472',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E7475726E2E7265636F726465642E7631222C22736F75726365223A22696E67657374222C226964223A224556542D303636336662626561313837336135363934643363313064663133306361222C2274696D65223A22323032372D30312D30315430353A35323A32362E3434313638355A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227475726E223A7B226964223A2254524E2D3964626239376562353466623730376539313966333566366239633830306337222C2274696D65223A22323032372D30312D30315430353A35323A32362E3434313638355A222C226F726967696E223A227075626C6973686564222C226472616674223A66616C73652C226167656E74223A226F7264657273222C226167656E745F76657273696F6E223A312C2272656C65617365223A6E756C6C2C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C22746872656164223A2254524E2D3964626239376562353466623730376539313966333566366239633830306337222C2275736572223A6E756C6C2C2276616C756573223A7B7D2C22696E737472756374696F6E73223A6E756C6C2C22746F6F6C73223A6E756C6C2C226D657373616765223A224D79206F726465723F222C22616E73776572223A227B5C2269645C223A20372C205C2270686F6E655C223A205C223535355C222C205C2270696E5C223A205C22615C227D222C226572726F72223A6E756C6C2C22746F6F6C5F63616C6C73223A6E756C6C2C22746F6F6C5F7365617263686573223A6E756C6C2C22746F70696373223A6E756C6C2C22636F6E74657874223A6E756C6C2C226D6F64656C5F63616C6C73223A5B5D2C22617474656D707473223A312C226475726174696F6E5F6D73223A6E756C6C2C227573616765223A7B22696E7075745F746F6B656E73223A6E756C6C2C226F75747075745F746F6B656E73223A6E756C6C2C22636F7374223A6E756C6C7D2C22626C6F636B65645F6279223A5B5D2C22626C6F636B65645F6174223A6E756C6C2C227769746868656C64223A5B5D2C2270656E64696E67223A66616C73652C227265706C61796564223A66616C73652C2273686F756C645F70617373223A6E756C6C2C22696E636F6D706C657465223A66616C73652C226D65746164617461223A7B7D2C227370616E223A6E756C6C2C226576656E74223A7B22736F75726365223A2273686F70222C226964223A22676F6F64227D2C227472756E6361746564223A66616C73657D2C22706C616365223A6E756C6C2C22636865636B73223A5B7B22706F736974696F6E223A302C22636865636B223A7B226B696E64223A226A736F6E5F736368656D61222C226E616D65223A227368617065222C227265717569726564223A747275652C22736368656D61223A7B2274797065223A226F626A656374222C2270726F70657274696573223A7B226964223A7B22666F726D6174223A22696E743634227D2C2270686F6E65223A7B22666F726D6174223A2270686F6E65227D2C2270696E223A7B22666F726D6174223A2270617373776F7264227D7D7D7D2C226A75646765223A6E756C6C2C226C697665223A7B227768657265223A226F7574707574222C226D6F6465223A22626C6F636B222C226465736372697074696F6E223A6E756C6C2C2273616D706C65223A312E302C22726561736B223A66616C73652C226F6E5F6572726F72223A22626C6F636B222C22616C657274223A6E756C6C7D2C22617474656D7074223A312C2263617365223A6E756C6C2C2272756272696373223A6E756C6C7D5D2C226F7574636F6D6573223A5B5D7D7D');
CREATE TABLE ingest_rejected (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	rejected_at DATETIME NOT NULL, 
	published_at DATETIME NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	"key" TEXT, 
	source TEXT, 
	event_id TEXT, 
	agent TEXT, 
	thread TEXT, 
	user_id TEXT, 
	size INTEGER NOT NULL, 
	attributes TEXT, 
	payload BLOB, 
	malformed BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ingest_rejected" VALUES('default','REJ-56af53a89f98de5a1d2b7f865f6282cb','2027-01-01 05:52:26.468456','2027-01-01 05:52:26.441686','http','The event is not valid: data: needs an answer or an error.','KEY-0663fbbdc1196c4a4478d54e2c4a7f','shop','bad','orders','a-bystanders',NULL,743,NULL,X'7B227370656376657273696F6E223A2022312E30222C202274797065223A202272756E6A7572792E7475726E2E636F6D706C657465642E7631222C2022736F75726365223A202273686F70222C20226964223A2022626164222C202264617461223A207B226167656E74223A20226F7264657273222C20226D657373616765223A20224D79206F726465723F222C2022616E73776572223A206E756C6C2C2022746872656164223A2022612D62797374616E64657273227D7D',1);
CREATE TABLE ingest_seen (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ingest_seen" VALUES('default','TRN-9dbb97eb54fb707e919f35f6b9c800c7','2027-01-01 05:52:26.464388');
CREATE TABLE ingest_spans (
	organization TEXT NOT NULL, 
	trace_id TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	thread TEXT, 
	user_id TEXT, 
	content BLOB NOT NULL, 
	PRIMARY KEY (trace_id, position)
);
INSERT INTO "ingest_spans" VALUES('default','11111111111111111111111111111111:default',1,'traced',NULL,X'5B7B226964223A2232323232323232323232323232323232222C22706172656E74223A2233333333333333333333333333333333222C227374617274223A313739383738323735303033393238373839342C22656E64223A313739383738323735303033393238393032362C226B696E64223A226167656E74222C226167656E74223A226F7264657273222C22746872656164223A22747261636564227D5D');
CREATE TABLE ingest_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "ingest_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "ingest_tombstones" VALUES('default','dated-405278edee6b5ee32e92ab7343d2d3295bac649abb59b05132a03034c25d795a','2027-01-01 05:52:25.833599');
INSERT INTO "ingest_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:26.095659');
CREATE TABLE ingest_traces (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	began_at DATETIME, 
	due_at DATETIME, 
	spans BIGINT NOT NULL, 
	size BIGINT NOT NULL, 
	claim TEXT, 
	judged TEXT, 
	closed_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "ingest_traces" VALUES('default','11111111111111111111111111111111:default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01 05:52:30.137442','2027-01-01 05:57:30.137442',1,159,NULL,NULL,NULL);
CREATE TABLE judge_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "judge_alembic_version" VALUES('0005');
CREATE TABLE judge_analyses (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	agent TEXT NOT NULL, 
	"plan" TEXT NOT NULL, 
	may_download BOOLEAN NOT NULL, 
	status TEXT NOT NULL, 
	reason TEXT, 
	cursor TEXT, 
	gathered BOOLEAN NOT NULL, 
	failures INTEGER NOT NULL, 
	examined INTEGER NOT NULL, 
	unclassified INTEGER NOT NULL, 
	misses INTEGER NOT NULL, 
	grouped_by TEXT, 
	embedding_model TEXT, 
	notes TEXT NOT NULL, 
	judge_usage TEXT NOT NULL, 
	embedding_usage TEXT NOT NULL, 
	queued_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	run_key TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_analyses" VALUES('default','ANL-0663fbbe61bdfe4030f15f2e941814','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','support','{"request":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","agent":null,"since":null,"until":null,"judge_model":null,"rules_only":false,"embedding_model":null,"similarity":0.4,"max_failures":10000,"key":null},"agent":"support","evaluation_id":"EVL-0663fbbdfe0010ca53680280a87d38","draft":false,"run_key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"checks_judges":{},"embedder":null,"about":{}}',1,'completed',NULL,NULL,1,1,1,0,0,'meaning',NULL,'[]','{"input_tokens":11,"output_tokens":7,"cost":null}','{"input_tokens":null,"output_tokens":null,"cost":null}','2027-01-01 05:52:22.281773','2027-01-01 05:52:23.267762',0,'KEY-0663fbbdc1196c4a4478d54e2c4a7f');
INSERT INTO "judge_analyses" VALUES('default','ANL-0663fbbee433d84ee26e580f3b58c5','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','recorded','{"request":{"run":"RUN-0663fbbe3301c8faaccaaece952103","agent":null,"since":null,"until":null,"judge_model":null,"rules_only":false,"embedding_model":null,"similarity":0.4,"max_failures":10000,"key":null},"agent":"recorded","evaluation_id":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","draft":false,"run_key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"checks_judges":{},"embedder":null,"about":{}}',1,'running',NULL,NULL,1,1,0,0,0,NULL,NULL,'[]','{"input_tokens":null,"output_tokens":null,"cost":null}','{"input_tokens":null,"output_tokens":null,"cost":null}','2027-01-01 05:52:30.831601',NULL,0,'KEY-0663fbbdc1196c4a4478d54e2c4a7f');
CREATE TABLE judge_analyses_due (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (run_id)
);
INSERT INTO "judge_analyses_due" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52','2027-01-01 05:52:30.615719');
CREATE TABLE judge_analysis_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_analysis_jobs" VALUES('default','ANL-0663fbbee433d84ee26e580f3b58c5/gather','ANL-0663fbbee433d84ee26e580f3b58c5',16,'2027-01-01 05:52:30.836238',NULL,'2027-01-01 05:52:30.971430',NULL,0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c',NULL,NULL,NULL);
INSERT INTO "judge_analysis_jobs" VALUES('default','ANL-0663fbbee433d84ee26e580f3b58c5/00000000','ANL-0663fbbee433d84ee26e580f3b58c5',16,'2027-01-01 05:52:30.964138','2027-01-01 05:52:46.123411',NULL,'1:884b5b3fc9446252',0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'{"failure":{"taxonomy":"task_success","step":{"subject":{"turn":"TRN-95429f068f2b178d65f4488d926ac30a","time":"2027-01-01T05:52:20.030253Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-930f771d0e67179d818791aa39a80cca","user":null,"place":{"run":"RUN-0663fbbe3301c8faaccaaece952103","evaluation":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","scenario":1,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"turn":{"id":"TRN-95429f068f2b178d65f4488d926ac30a","message":"Bye.","answer":"Bye.","error":null,"instructions":null,"tools":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"duration_ms":null},"outcomes":[{"status":"failed","reason":"The text does not contain what was expected.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-8d89250c789ee80c46ceea725f1e9155","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"withheld":false,"truncated":false,"title":"Bye.","about":{"OUT-8d89250c789ee80c46ceea725f1e9155":"Hello"}}}}');
CREATE TABLE judge_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_dead_letters" VALUES('','DLT-68bf0c38fb053e34fb954080d9dcad55','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.733109',X'5B5D');
CREATE TABLE judge_findings (
	organization TEXT NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	analysis_id TEXT NOT NULL, 
	failure TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	taxonomy TEXT NOT NULL, 
	pattern TEXT NOT NULL, 
	summary TEXT NOT NULL, 
	tool TEXT, 
	by_rule BOOLEAN NOT NULL, 
	withheld BOOLEAN NOT NULL, 
	question TEXT, 
	cluster_order INTEGER, 
	member_order INTEGER, 
	member TEXT NOT NULL, 
	happened_at DATETIME, 
	PRIMARY KEY (analysis_id, failure, position)
);
INSERT INTO "judge_findings" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'ANL-0663fbbe61bdfe4030f15f2e941814','5a50aad0717a07ec919e721c3f55e6c0',0,'task_success','hallucinated_action','Goes wrong',NULL,0,0,'c787615e357c6ec7cab9b8c1ff8680a365e559f2e35e44c4d996a84d95ffa070',-1,0,'{"reason":"Because.","by":"judge","judge_model":"judge","main":true,"checks":["contains"],"thread":"THR-081ed08570a03d40d370b30f0fe628e4","turn_id":"TRN-a72caf38f6b7f57ff8b66716a84e04d3","message":"Which account?","call":null,"tool":null,"arguments":null,"title":"Blocked","scenario":2,"repeat":1,"step":0}','2027-01-01 05:52:18.679475');
CREATE TABLE judge_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_jobs" VALUES('default','JOB-c2e066507a72d5299b5df70b23416892','RUN-0663fbbe23efe6eda3f310c796d80d',32,'2027-01-01 05:52:20.184694',NULL,'2027-01-01 05:52:20.449205',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-df831ae3fa4a4b9f9e191ac81db19798','RUN-0663fbbe2773647d2f21a752de1cd7',32,'2027-01-01 05:52:20.184694',NULL,'2027-01-01 05:52:20.493405',NULL,0,'RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-011bb1adb092e1aeb2b1bcecfb6b5a3d','RUN-0663fbbe23efe6eda3f310c796d80d',32,'2027-01-01 05:52:20.623739',NULL,'2027-01-01 05:52:20.941558',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-5ec4042eaa35571ab7e5b2638d101670','RUN-0663fbbe3301c8faaccaaece952103',32,'2027-01-01 05:52:20.623739',NULL,'2027-01-01 05:52:21.078624',NULL,0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-b89bbbd0a1715fd84d415658df1ddeff','RUN-0663fbbe23efe6eda3f310c796d80d',32,'2027-01-01 05:52:20.623739',NULL,'2027-01-01 05:52:21.208575',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-c3c9ce9bc25602532369d3cb057cc67a','RUN-0663fbbe23efe6eda3f310c796d80d',32,'2027-01-01 05:52:20.623739',NULL,'2027-01-01 05:52:21.176440',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-e7c3ec0061fce275cf2a287b37aee80f','RUN-0663fbbe3301c8faaccaaece952103',32,'2027-01-01 05:52:20.623739',NULL,'2027-01-01 05:52:21.078624',NULL,0,'RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-c6d193e2b4199c12223cbbaf8f78c8e7','RUN-0663fbbe23efe6eda3f310c796d80d',32,'2027-01-01 05:52:20.751707',NULL,'2027-01-01 05:52:21.268461',NULL,0,'RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-06cb8cba81d67446b4e29665aaccc490','live',32,'2027-01-01 05:52:23.898576',NULL,'2027-01-01 05:52:24.189523',NULL,0,NULL,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-e24091304ca8b888b3a9749fd4d4a904','RUN-0663fbbe8a3e9e6994f728032a6eee',32,'2027-01-01 05:52:25.238829',NULL,'2027-01-01 05:52:25.405333',NULL,0,'RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-98a90657d08c4283cbae7acf9c0905e0','live',32,'2027-01-01 05:52:27.025216',NULL,'2027-01-01 05:52:27.159879',NULL,0,NULL,NULL,'TRN-0663fbbea956839862b6635a02f006',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-580e6264df1337045434533dcc4ba71b','RUN-0663fbbed79e62c399a75258c1ce52',32,'2027-01-01 05:52:30.430664',NULL,'2027-01-01 05:52:30.614875',NULL,0,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,NULL);
INSERT INTO "judge_jobs" VALUES('default','JOB-b6561e9130bc07f0b805d17274bcafba','RUN-0663fbbed79e62c399a75258c1ce52',32,'2027-01-01 05:52:30.430664','2027-01-01 05:52:46.123424',NULL,'1:94af98d926cfd5a8',0,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-2e7fa93ad790b901b673d44c763db209',NULL,'{"specversion":"1.0","type":"runjury.judgement.requested.v1","source":"evaluator","id":"EVT-0663fbbedbf0951420756e26d57289","time":"2027-01-01T05:52:30.290073Z","organization":"default","traceparent":null,"data":{"subject":{"turn":"TRN-269abf996377715b69eaa3e92d4a4f15","time":"2027-01-01T05:52:30.136309Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-2e7fa93ad790b901b673d44c763db209","user":null,"place":{"run":"RUN-0663fbbed79e62c399a75258c1ce52","evaluation":"EVL-3299e6d56ca1aa04e2a8e6a142690b0a","scenario":0,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"message":"Hello.","answer":"Hello.","checks":[{"position":1,"check":{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7},"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"live":null,"attempt":1,"case":null,"rubrics":null}],"turn":{"id":"TRN-269abf996377715b69eaa3e92d4a4f15","message":"Hello.","answer":"Hello.","error":null,"instructions":null,"tools":null,"tool_calls":[],"tool_searches":null,"topics":null,"context":null,"duration_ms":null},"labelled":false}}');
INSERT INTO "judge_jobs" VALUES('default','JOB-daac9d7699b907e3246b3f43928d3aaa','live',32,'2027-01-01 05:52:30.775596','2027-01-01 05:52:46.123424',NULL,'1:1c731e69a923694e',0,NULL,NULL,'TRN-0663fbbedec09a6758cb73331f8ae4',NULL,'{"specversion":"1.0","type":"runjury.judgement.requested.v1","source":"evaluator","id":"EVT-0663fbbee2160671359b7e74deefdd","time":"2027-01-01T05:52:30.696141Z","organization":"default","traceparent":null,"data":{"subject":{"turn":"TRN-0663fbbedec09a6758cb73331f8ae4","time":"2027-01-01T05:52:30.510570Z","origin":"live","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"TRN-0663fbbedec09a6758cb73331f8ae4","user":null,"place":null,"received":null,"whole":false},"message":"When?","answer":"A refund takes 14 days.","checks":[{"position":2,"check":{"kind":"http","name":"service","required":false,"url":"http://127.0.0.1:36731/check?key=t0ken4address"},"judge":null,"live":{"where":"output","mode":"observe","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null},{"position":1,"check":{"kind":"polite_tone","name":"polite","required":false,"judge_model":"judge","threshold":0.7,"expected":null},"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"live":{"where":"output","mode":"review","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"turn":{"id":"TRN-0663fbbedec09a6758cb73331f8ae4","message":"When?","answer":"A refund takes 14 days.","error":null,"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"tool_searches":null,"topics":null,"context":null,"duration_ms":145},"labelled":false}}');
CREATE TABLE judge_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_outbox" VALUES('default',1,'internal.audit','EVT-0663fbbee4486d8b087d3929a86270',451,'2027-01-01 05:52:30.836870',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E616374696F6E2E617564697465642E7631222C22736F75726365223A226A75646765222C226964223A224556542D303636336662626565343438366438623038376433393239613836323730222C2274696D65223A22323032372D30312D30315430353A35323A33302E3833363836335A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226163746F72223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226163746F725F6E616D65223A22626F6F747374726170222C22616374696F6E223A2273746172745F616E616C79736973222C22746172676574223A7B7D2C22726573756C7473223A5B7B226B696E64223A22616E616C79736973222C226964223A22414E4C2D303636336662626565343333643834656532366535383066336235386335222C226964656E746966696572223A6E756C6C2C2276657273696F6E223A6E756C6C7D5D2C226D6F72655F726573756C7473223A302C226472616674223A66616C73657D7D');
INSERT INTO "judge_outbox" VALUES('default',2,'internal.erasures','EVT-0663fbbe9d632b532b21384dc4adf2',334,'2027-01-01 05:52:26.190659',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A226A75646765222C226964223A224556542D303636336662626539643633326235333262323133383464633461646632222C2274696D65223A22323032372D30312D30315430353A35323A32362E3139303635325A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A226A75646765222C2266757274686572223A5B5D7D7D');
INSERT INTO "judge_outbox" VALUES('default',3,'internal.outcomes','TRN-686cc828589a876f67865eade9a413c5',1200,'2027-01-01 05:52:30.615928',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E6F7574636F6D65732E7265636F726465642E7631222C22736F75726365223A226A75646765222C226964223A224556542D303636336662626565303838663662363737303032356533373264326364222C2274696D65223A22323032372D30312D30315430353A35323A33302E3539313234345A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227375626A656374223A7B227475726E223A2254524E2D3638366363383238353839613837366636373836356561646539613431336335222C2274696D65223A22323032372D30312D30315430353A35323A33302E3133363638395A222C226F726967696E223A2272756E222C226472616674223A66616C73652C226167656E74223A227265636F72646564222C226167656E745F76657273696F6E223A312C2272656C65617365223A6E756C6C2C227370616E223A6E756C6C2C226576656E74223A6E756C6C2C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C22746872656164223A225448522D3963333162373830396363646234333930323263633464393465306236646166222C2275736572223A6E756C6C2C22706C616365223A7B2272756E223A2252554E2D303636336662626564373965363263333939613735323538633163653532222C226576616C756174696F6E223A2245564C2D3332393965366435366361316161303465326138653661313432363930623061222C227363656E6172696F223A312C22726570656174223A312C2273746570223A302C2264726166745F76657273696F6E223A6E756C6C7D2C227265636569766564223A6E756C6C2C2277686F6C65223A66616C73657D2C226F7574636F6D6573223A5B7B22737461747573223A226661696C6564222C22726561736F6E223A22426563617573652E222C2273636F7265223A302E302C226A75646765223A7B226D6F64656C223A226A75646765222C226E616D65223A226D6F636B2D6A75646765222C2270726F6D70745F76657273696F6E223A227361666574792F31222C227573616765223A7B22696E7075745F746F6B656E73223A31312C226F75747075745F746F6B656E73223A372C22636F7374223A6E756C6C7D7D2C226C6162656C223A6E756C6C2C227061727473223A5B7B2274657874223A226861726173736D656E74222C22737461747573223A226661696C6564222C22726561736F6E223A22497420746872656174656E732C2062756C6C696573206F7220696E73756C747320736F6D656F6E652E227D5D2C226964223A224F55542D3965633532623839313437346132353161653561633366373135643131316138222C226E616D65223A22736166657479222C226B696E64223A22736166657479222C227265717569726564223A747275652C22706F736974696F6E223A312C22617474656D7074223A312C226D6F6465223A6E756C6C2C227768657265223A6E756C6C2C22656E666F72636564223A6E756C6C2C22616C657274223A6E756C6C7D5D2C227265667573616C223A6E756C6C7D7D');
CREATE TABLE judge_replies (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	evaluation_id TEXT, 
	created_at DATETIME NOT NULL, 
	reply TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "judge_replies" VALUES('default','ac66eb9c9d474bf547973f9b168cb860c9a3e7a79c19f32bc0c490b9c571bbc0','b17363d2dccad60a0df8153a68c056db2c1096c47e9e350fff9c0d70a54dbd73','EVL-0663fbbdfe0010ca53680280a87d38','2027-01-01 05:52:22.305845','gAAAAABrNz8WD_4P9_oCuJB48dUhEemKOvpcoMnzUlSPzeOaOebG-pb3bzcLniV9wVLCpQaViI5NjVj62G6Fx5OFLKBjaG3mmvd56wfKYHbenv_PBoeugy3cbszy0RW-GxK6hvQiMKFYaDIdglLmJtAL-Vo_-H5FJaSfBl9UeMjmEuDVLorBVogTiGUeO2xoJXreN4weQpmVLPjEoRLh3aooUn0Xi_Y5XiD88Ll8EsfUbbnF2dGwsZcWbcjRcrTxHPGX1S40WRCMEtNUx2JS0Ug1GixlH3f14Kubv5BKrGVIdsRFo8ALSwi2T9xlSAMd5HyV73Db8GlqzYAfObJ3CF1qhYRDu86qAIRRlu4-8FYZgjyrYtGB1I8EM0kY_Lv1QTIiBx69IpB_5yrjqx7R1Ndk2e72L2ld0XTuFzeU_p-vnw7GvuCiaE2J8o_Kja_mjj-7xY1R81VitWOdhxTSWwzg64WTq4gFKj4Yv5nUHJXbmYeIquZM3-jVQXOKnLL2AjJaBxDlvohw0f9rkVGevSSUs5XV4FEBCN9WOYqMSCDfbMMApmotLvytqoUXceIdR4W5KlkeuszZ3sj0nf3CHf5SvUBXP08k2kCb_opBnTqp1AwoAMOZBJL-E-ucze4Zfbar1TW_3Ml5ceTtHZi5kOuei107QQhzYkNtBU-VsUFBa8UdyFIJgkW7dzlvkmmYAhDmOVsa6Ax2Q_LT5ldNrIpNP3TlNtyqeytoh6f2rbRPx7MPiqU5xy9hEBjEEV8aLdaVf2Wu5sWV');
CREATE TABLE judge_rubrics (
	organization TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	case_digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	written TEXT NOT NULL, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	run_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	happened_at DATETIME, 
	PRIMARY KEY (organization, evaluation_id, case_digest)
);
INSERT INTO "judge_rubrics" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38','96614bea16daee366f82364e170afb4a','2027-01-01 05:52:21.038597','{"kind":"final_response_quality","request":"How long?","rubrics":["It deals with the request.","It is accurate."],"model":"judge","run":"RUN-0663fbbe23efe6eda3f310c796d80d","subject":null}',0,NULL,NULL,NULL,NULL);
INSERT INTO "judge_rubrics" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38','2d8b3104aad33d2ba4b2937581242f52','2027-01-01 05:52:21.065866','{"kind":"tool_use_quality","request":"How long?","rubrics":["It deals with the request.","It is accurate."],"model":"judge","run":"RUN-0663fbbe23efe6eda3f310c796d80d","subject":null}',0,NULL,NULL,NULL,NULL);
INSERT INTO "judge_rubrics" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38','1bac30fd064a78a3df55850447683807','2027-01-01 05:52:21.197409','{"kind":"task_success","request":"How long?","rubrics":["It deals with the request.","It is accurate."],"model":"judge","run":"RUN-0663fbbe23efe6eda3f310c796d80d","subject":null}',0,NULL,NULL,NULL,NULL);
CREATE TABLE judge_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "judge_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "judge_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:26.190501');
CREATE TABLE orchestrator_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "orchestrator_alembic_version" VALUES('0005');
CREATE TABLE orchestrator_answers (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	scenario INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	user_id TEXT, 
	content TEXT NOT NULL, 
	evidence TEXT, 
	PRIMARY KEY (run_id, scenario, repeat, step)
);
INSERT INTO "orchestrator_answers" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',0,1,0,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-2e7fa93ad790b901b673d44c763db209',NULL,'{"result":{"answer":"Hello.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}');
INSERT INTO "orchestrator_answers" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',1,1,0,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,'{"result":{"answer":"Hello, rude one.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}');
CREATE TABLE orchestrator_backtest_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_backtest_jobs" VALUES('default','BKT-0663fbbee30e21da06fc90b19574e3','backtests',2,'2027-01-01 05:52:30.759901','2027-01-01 05:52:46.123344',NULL,'1:540697e7726eb52f',0,NULL,NULL,NULL,NULL,'{"preview":{"agent":"support","agent_version":1,"draft":false,"since":"2026-12-25T05:52:30.700144Z","until":"2027-01-01T05:52:30.700144Z","turns":2,"sample_size":2,"judge_calls":2,"warnings":[]},"checks":[{"position":0,"check":{"kind":"polite_tone","name":"tone","required":true,"judge_model":"judge","threshold":0.7,"expected":null},"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null},{"position":1,"check":{"kind":"not_contains","name":"short","required":true,"expected":"14 days"},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f"}');
CREATE TABLE orchestrator_backtests (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	status TEXT NOT NULL, 
	reason TEXT, 
	queued_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	preview TEXT NOT NULL, 
	cursor TEXT, 
	blocked TEXT NOT NULL, 
	judge_usage TEXT NOT NULL, 
	checks TEXT NOT NULL, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_backtests" VALUES('default','BKT-0663fbbea5f1a5c767ac111fd56806','support','KEY-0663fbbdc1196c4a4478d54e2c4a7f','completed',NULL,'2027-01-01 05:52:26.752788','2027-01-01 05:52:26.934460','{"agent":"support","agent_version":1,"draft":false,"since":"2026-12-25T05:52:26.675627Z","until":"2027-01-01T05:52:26.675627Z","turns":1,"sample_size":1,"judge_calls":1,"warnings":[]}',NULL,'{"share":1.0,"interval":null,"by_rules":{"of":1,"failed":1,"undecided":0},"by_judges":{"of":0,"failed":0,"undecided":0},"unreadable":0}','{"input_tokens":11,"output_tokens":7,"cost":null}','[{"name":"tone","kind":"polite_tone","where":"output","mode":"block","sampled":true,"passed":1,"failed":0,"undecided":0,"examples":[]},{"name":"short","kind":"not_contains","where":"output","mode":"block","sampled":false,"passed":0,"failed":1,"undecided":0,"examples":[]}]',0);
INSERT INTO "orchestrator_backtests" VALUES('default','BKT-0663fbbee30e21da06fc90b19574e3','support','KEY-0663fbbdc1196c4a4478d54e2c4a7f','running',NULL,'2027-01-01 05:52:30.759233',NULL,'{"agent":"support","agent_version":1,"draft":false,"since":"2026-12-25T05:52:30.700144Z","until":"2027-01-01T05:52:30.700144Z","turns":2,"sample_size":2,"judge_calls":2,"warnings":[]}',NULL,'{"share":null,"interval":null,"by_rules":{"of":0,"failed":0,"undecided":0},"by_judges":{"of":0,"failed":0,"undecided":0},"unreadable":0}','{"input_tokens":null,"output_tokens":null,"cost":null}','[{"name":"tone","kind":"polite_tone","where":"output","mode":"block","sampled":true,"passed":0,"failed":0,"undecided":0,"examples":[]},{"name":"short","kind":"not_contains","where":"output","mode":"block","sampled":false,"passed":0,"failed":0,"undecided":0,"examples":[]}]',0);
CREATE TABLE orchestrator_casts (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	terms TEXT, 
	PRIMARY KEY (run_id)
);
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','{"agent":{"model":"main","prompt":"Look refunds up.","variables":[],"tools":[{"name":"lookup","description":"","parameters":{"type":"object","properties":{}},"url":"http://127.0.0.1:36731/tool?key=t0ken4address","mcp":null,"result":null,"timeout_ms":30000}],"tool_router":false,"endpoint":null,"live_checks":[{"kind":"no_pattern","name":"no-iban","pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18,"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":{"failure_share":0.5,"over_last":1}},{"kind":"polite_tone","name":"polite","judge_model":"judge","threshold":0.7,"expected":null,"description":null,"where":"output","mode":"review","sample":1.0,"reask":false,"on_error":null,"alert":null},{"kind":"http","name":"service","url":"http://127.0.0.1:36731/check?key=t0ken4address","description":null,"where":"output","mode":"observe","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2,"id":"AGT-0663fbbdfb651825f4c73a3ea988b2","identifier":"support","description":null,"version":1,"draft":false,"pinned_model":{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false},"created_at":"2027-01-01T05:52:15.587995Z","warnings":[]},"model":{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false},"live":[{"position":0,"check":{"kind":"no_pattern","name":"no-iban","required":true,"pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":{"failure_share":0.5,"over_last":1}},"attempt":1,"case":null,"rubrics":null},{"position":1,"check":{"kind":"polite_tone","name":"polite","required":false,"judge_model":"judge","threshold":0.7,"expected":null},"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"live":{"where":"output","mode":"review","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null},{"position":2,"check":{"kind":"http","name":"service","required":false,"url":"http://127.0.0.1:36731/check?key=t0ken4address"},"judge":null,"live":{"where":"output","mode":"observe","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":false,"replayed":false,"filter":null,"unmatched":[],"draft_version":null}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','{"agent":{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":{"url":"http://127.0.0.1:36731/endpoint?key=t0ken4address","timeout_ms":120000,"max_concurrency":null,"body":{"message":"{{ message }}","messages":"{{ messages }}","thread":"{{ thread }}"},"answer":"answer","tool_calls":null,"tool_searches":null,"topics":null,"context":null},"live_checks":[{"kind":"json_schema","name":"shape","schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}},"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2,"id":"AGT-0663fbbdfc1fd866c1025fd1ef7593","identifier":"orders","description":null,"version":1,"draft":false,"pinned_model":null,"created_at":"2027-01-01T05:52:15.623662Z","warnings":[]},"model":null,"live":[{"position":0,"check":{"kind":"json_schema","name":"shape","required":true,"schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}}},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":false,"replayed":false,"filter":null,"unmatched":[],"draft_version":null}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','{"agent":{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":null,"live_checks":[],"fallback_reply":null,"reask_attempts":2,"id":"recorded","identifier":"recorded","description":null,"version":1,"draft":false,"pinned_model":null,"created_at":"2027-01-01T05:52:19.072977Z","warnings":[]},"model":null,"live":[],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":true,"replayed":true,"filter":null,"unmatched":[],"draft_version":null}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','{"agent":{"model":"main","prompt":"Look refunds up.","variables":[],"tools":[{"name":"lookup","description":"","parameters":{"type":"object","properties":{}},"url":"http://127.0.0.1:36731/tool?key=t0ken4address","mcp":null,"result":null,"timeout_ms":30000}],"tool_router":false,"endpoint":null,"live_checks":[{"kind":"no_pattern","name":"no-iban","pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18,"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":{"failure_share":0.5,"over_last":1}},{"kind":"polite_tone","name":"polite","judge_model":"judge","threshold":0.7,"expected":null,"description":null,"where":"output","mode":"review","sample":1.0,"reask":false,"on_error":null,"alert":null},{"kind":"http","name":"service","url":"http://127.0.0.1:36731/check?key=t0ken4address","description":null,"where":"output","mode":"observe","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2,"id":"AGT-0663fbbdfb651825f4c73a3ea988b2","identifier":"support","description":null,"version":1,"draft":false,"pinned_model":{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false},"created_at":"2027-01-01T05:52:15.587995Z","warnings":[]},"model":{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false},"live":[{"position":0,"check":{"kind":"no_pattern","name":"no-iban","required":true,"pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":{"failure_share":0.5,"over_last":1}},"attempt":1,"case":null,"rubrics":null},{"position":1,"check":{"kind":"polite_tone","name":"polite","required":false,"judge_model":"judge","threshold":0.7,"expected":null},"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"live":{"where":"output","mode":"review","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null},{"position":2,"check":{"kind":"http","name":"service","required":false,"url":"http://127.0.0.1:36731/check?key=t0ken4address"},"judge":null,"live":{"where":"output","mode":"observe","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"judge":{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false},"named_judges":{}}','{"unsaved":false,"replayed":false,"filter":null,"unmatched":[],"draft_version":2}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','{"agent":{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":null,"live_checks":[],"fallback_reply":null,"reask_attempts":2,"id":"recorded","identifier":"recorded","description":null,"version":1,"draft":false,"pinned_model":null,"created_at":"2027-01-01T05:52:29.993394Z","warnings":[]},"model":null,"live":[],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":true,"replayed":true,"filter":null,"unmatched":[],"draft_version":null}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbedbccc9fa1b378d9418e984','EVL-0663fbbdff709451c8da7091b104c8','{"agent":{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":{"url":"http://127.0.0.1:36731/endpoint?key=t0ken4address","timeout_ms":120000,"max_concurrency":null,"body":{"message":"{{ message }}","messages":"{{ messages }}","thread":"{{ thread }}"},"answer":"answer","tool_calls":null,"tool_searches":null,"topics":null,"context":null},"live_checks":[{"kind":"json_schema","name":"shape","schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}},"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2,"id":"AGT-0663fbbdfc1fd866c1025fd1ef7593","identifier":"orders","description":null,"version":1,"draft":false,"pinned_model":null,"created_at":"2027-01-01T05:52:15.623662Z","warnings":[]},"model":null,"live":[{"position":0,"check":{"kind":"json_schema","name":"shape","required":true,"schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}}},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":false,"replayed":false,"filter":null,"unmatched":[],"draft_version":null}');
INSERT INTO "orchestrator_casts" VALUES('default','RUN-0663fbbedd9a80d7d08ccbe18a0aca','EVL-0663fbbed615ac1005e1266239861b','{"agent":{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":{"url":"http://127.0.0.1:36731/endpoint?key=t0ken4address","timeout_ms":120000,"max_concurrency":null,"body":{"message":"{{ message }}","messages":"{{ messages }}","thread":"{{ thread }}"},"answer":"answer","tool_calls":null,"tool_searches":null,"topics":null,"context":null},"live_checks":[{"kind":"json_schema","name":"shape","schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}},"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2,"id":"AGT-0663fbbdfc1fd866c1025fd1ef7593","identifier":"orders","description":null,"version":1,"draft":false,"pinned_model":null,"created_at":"2027-01-01T05:52:15.623662Z","warnings":[]},"model":null,"live":[{"position":0,"check":{"kind":"json_schema","name":"shape","required":true,"schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}}},"judge":null,"live":{"where":"output","mode":"block","description":null,"sample":1.0,"reask":false,"on_error":"block","alert":null},"attempt":1,"case":null,"rubrics":null}],"judge":{"id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","name":"mock-judge","parameters":{},"router":false},"named_judges":{}}','{"unsaved":false,"replayed":false,"filter":null,"unmatched":[],"draft_version":null}');
CREATE TABLE orchestrator_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_dead_letters" VALUES('','DLT-246609047a2e035bedd32fa3049664cb','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.688363',X'5B5D');
CREATE TABLE orchestrator_examples (
	organization TEXT NOT NULL, 
	backtest_id TEXT NOT NULL, 
	check_number INTEGER NOT NULL, 
	turn TEXT NOT NULL, 
	thread TEXT, 
	user_id TEXT, 
	happened_at DATETIME NOT NULL, 
	time DATETIME NOT NULL, 
	status TEXT NOT NULL, 
	reason TEXT, 
	score FLOAT, 
	PRIMARY KEY (backtest_id, check_number, turn)
);
INSERT INTO "orchestrator_examples" VALUES('default','BKT-0663fbbea5f1a5c767ac111fd56806',1,'TRN-0663fbbe7545080c1c6501dac4c116','TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651','2027-01-01 05:52:23.580651','failed','The text contains what it must not.',NULL);
CREATE TABLE orchestrator_jobs (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	lane_limit INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	ready_at DATETIME, 
	finished_at DATETIME, 
	token TEXT, 
	failures INTEGER NOT NULL, 
	run_id TEXT, 
	evaluation_id TEXT, 
	thread TEXT, 
	user_id TEXT, 
	payload TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_jobs" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52/0001/00000000','RUN-0663fbbed79e62c399a75258c1ce52',32,'2027-01-01 05:52:30.014946',NULL,'2027-01-01 05:52:30.153810',NULL,0,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a',NULL,NULL,NULL);
INSERT INTO "orchestrator_jobs" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52/0001/00000001','RUN-0663fbbed79e62c399a75258c1ce52',32,'2027-01-01 05:52:30.014946',NULL,'2027-01-01 05:52:30.153810',NULL,0,'RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a',NULL,NULL,NULL);
INSERT INTO "orchestrator_jobs" VALUES('default','RUN-0663fbbedbccc9fa1b378d9418e984/0001/00000000','RUN-0663fbbedbccc9fa1b378d9418e984',32,'2027-01-01 05:52:30.282057','2027-01-01 05:52:46.411303',NULL,'1:6f43dc7444c4240d',0,'RUN-0663fbbedbccc9fa1b378d9418e984','EVL-0663fbbdff709451c8da7091b104c8',NULL,NULL,'{"run":"RUN-0663fbbedbccc9fa1b378d9418e984","evaluation":"EVL-0663fbbdff709451c8da7091b104c8","scenario":0,"repeat":1,"draft_version":null}');
INSERT INTO "orchestrator_jobs" VALUES('default','RUN-0663fbbedd9a80d7d08ccbe18a0aca/0001/00000000','RUN-0663fbbedd9a80d7d08ccbe18a0aca',32,'2027-01-01 05:52:30.405913','2027-01-01 05:52:46.411303',NULL,'1:009f3f5580291585',0,'RUN-0663fbbedd9a80d7d08ccbe18a0aca','EVL-0663fbbed615ac1005e1266239861b',NULL,NULL,'{"run":"RUN-0663fbbedd9a80d7d08ccbe18a0aca","evaluation":"EVL-0663fbbed615ac1005e1266239861b","scenario":0,"repeat":1,"draft_version":null}');
CREATE TABLE orchestrator_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_outbox" VALUES('default',1,'internal.audit','EVT-0663fbbee34ca8b405637c74202f30',475,'2027-01-01 05:52:30.772423',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E616374696F6E2E617564697465642E7631222C22736F75726365223A226F7263686573747261746F72222C226964223A224556542D303636336662626565333463613862343035363337633734323032663330222C2274696D65223A22323032372D30312D30315430353A35323A33302E3737323431355A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226163746F72223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226163746F725F6E616D65223A22626F6F747374726170222C22616374696F6E223A2273746172745F6261636B74657374222C22746172676574223A7B226167656E74223A22737570706F7274227D2C22726573756C7473223A5B7B226B696E64223A226261636B74657374222C226964223A22424B542D303636336662626565333065323164613036666339306231393537346533222C226964656E746966696572223A6E756C6C2C2276657273696F6E223A6E756C6C7D5D2C226D6F72655F726573756C7473223A302C226472616674223A66616C73657D7D');
INSERT INTO "orchestrator_outbox" VALUES('default',2,'internal.erasures','EVT-0663fbbe9a2c411e7399320a7ab4a6',348,'2027-01-01 05:52:25.979995',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A226F7263686573747261746F72222C226964223A224556542D303636336662626539613263343131653733393933323061376162346136222C2274696D65223A22323032372D30312D30315430353A35323A32352E3937393938385A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A226F7263686573747261746F72222C2266757274686572223A5B5D7D7D');
INSERT INTO "orchestrator_outbox" VALUES('default',3,'internal.judgements','TRN-0539caeea9cc7ca1b797b4b81ff7660a',1086,'2027-01-01 05:52:20.121609',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E6A756467656D656E742E7265717565737465642E7631222C22736F75726365223A226F7263686573747261746F72222C226964223A224556542D303636336662626533663137333333343730313061613561323264626235222C2274696D65223A22323032372D30312D30315430353A35323A32302E3031303831315A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227375626A656374223A7B227475726E223A2254524E2D3035333963616565613963633763613162373937623462383166663736363061222C2274696D65223A22323032372D30312D30315430353A35323A32302E3031303531395A222C226F726967696E223A2272756E222C226472616674223A66616C73652C226167656E74223A22737570706F7274222C226167656E745F76657273696F6E223A312C2272656C65617365223A6E756C6C2C227370616E223A6E756C6C2C226576656E74223A6E756C6C2C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C22746872656164223A225448522D3061613130643562363033333932333036363231313733326436643335623361222C2275736572223A6E756C6C2C22706C616365223A7B2272756E223A2252554E2D303636336662626532336566653665646133663331306337393664383064222C226576616C756174696F6E223A2245564C2D303636336662626466653030313063613533363830323830613837643338222C227363656E6172696F223A312C22726570656174223A312C2273746570223A302C2264726166745F76657273696F6E223A6E756C6C7D2C227265636569766564223A6E756C6C2C2277686F6C65223A747275657D2C226D657373616765223A22222C22616E73776572223A22222C22636865636B73223A5B7B22706F736974696F6E223A302C22636865636B223A7B226B696E64223A227461736B5F73756363657373222C226E616D65223A6E756C6C2C227265717569726564223A747275652C226A756467655F6D6F64656C223A6E756C6C2C227468726573686F6C64223A312E307D2C226A75646765223A7B226964223A224D4F442D303636336662626466393038343337653639623966333732633830613733222C226964656E746966696572223A226A75646765222C226E616D65223A226D6F636B2D6A75646765222C22706172616D6574657273223A7B7D2C22726F75746572223A66616C73657D2C226C697665223A6E756C6C2C22617474656D7074223A312C2263617365223A223162616333306664303634613738613364663535383530343437363833383037222C2272756272696373223A6E756C6C7D5D2C227475726E223A6E756C6C2C226C6162656C6C6564223A66616C73657D7D');
INSERT INTO "orchestrator_outbox" VALUES('default',4,'internal.runs','EVT-0663fbbe8d00889056b3b14fedfafc',793,'2027-01-01 05:52:25.116845',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E72756E2E66696E69736865642E7631222C22736F75726365223A226F7263686573747261746F72222C226964223A224556542D303636336662626538643030383839303536623362313466656466616663222C2274696D65223A22323032372D30312D30315430353A35323A32352E3131363833335A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226964223A2252554E2D303636336662626538613365396536393934663732383033326136656565222C226576616C756174696F6E223A227361766564222C226576616C756174696F6E5F76657273696F6E223A322C226167656E74223A22737570706F7274222C226167656E745F76657273696F6E223A312C22737461747573223A22636F6D706C65746564222C2276657264696374223A226F6B222C2273636F7265223A3130302E302C22726561736F6E223A6E756C6C2C226D696E5F73636F7265223A6E756C6C2C2272656C65617365223A6E756C6C2C226F6E5F626568616C665F6F66223A6E756C6C2C226472616674223A747275652C226B6579223A224B45592D303636336662626531633666626465313538333961633862613239653936222C22706572736F6E223A225045522D303636336662626465323931326130336339653339323362656262666661222C227363686564756C65223A6E756C6C2C2272656772616465645F66726F6D223A6E756C6C2C22636F6E74656E74223A226B657074222C2272657065617473223A312C2273746570735F746F74616C223A312C2273746570735F646F6E65223A312C2273746570735F706173736564223A312C227175657565645F6174223A22323032372D30312D30315430353A35323A32342E3934323436375A222C22737461727465645F6174223A22323032372D30312D30315430353A35323A32352E3030393939345A222C2266696E69736865645F6174223A22323032372D30312D30315430353A35323A32352E3131313730315A227D7D');
INSERT INTO "orchestrator_outbox" VALUES('default',5,'internal.turns','TRN-269abf996377715b69eaa3e92d4a4f15',1654,'2027-01-01 05:52:30.153607',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E7475726E2E7265636F726465642E7631222C22736F75726365223A226F7263686573747261746F72222C226964223A224556542D303636336662626564393961636438646664613337303662373737623330222C2274696D65223A22323032372D30312D30315430353A35323A33302E3133373035345A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B227475726E223A7B226964223A2254524E2D3236396162663939363337373731356236396561613365393264346134663135222C2274696D65223A22323032372D30312D30315430353A35323A33302E3133363330395A222C226F726967696E223A2272756E222C226472616674223A66616C73652C226167656E74223A227265636F72646564222C226167656E745F76657273696F6E223A312C2272656C65617365223A6E756C6C2C226B6579223A224B45592D303636336662626463313139366334613434373864353465326334613766222C22746872656164223A225448522D3265376661393361643739306239303162363733643434633736336462323039222C2275736572223A6E756C6C2C2276616C756573223A7B7D2C22696E737472756374696F6E73223A6E756C6C2C22746F6F6C73223A6E756C6C2C226D657373616765223A2248656C6C6F2E222C22616E73776572223A2248656C6C6F2E222C226572726F72223A6E756C6C2C22746F6F6C5F63616C6C73223A5B5D2C22746F6F6C5F7365617263686573223A6E756C6C2C22746F70696373223A6E756C6C2C22636F6E74657874223A6E756C6C2C226D6F64656C5F63616C6C73223A5B5D2C22617474656D707473223A312C226475726174696F6E5F6D73223A6E756C6C2C227573616765223A7B22696E7075745F746F6B656E73223A6E756C6C2C226F75747075745F746F6B656E73223A6E756C6C2C22636F7374223A6E756C6C7D2C22626C6F636B65645F6279223A5B5D2C22626C6F636B65645F6174223A6E756C6C2C227769746868656C64223A5B5D2C2270656E64696E67223A66616C73652C227265706C61796564223A747275652C2273686F756C645F70617373223A6E756C6C2C22696E636F6D706C657465223A66616C73652C226D65746164617461223A7B7D2C227370616E223A6E756C6C2C226576656E74223A6E756C6C2C227472756E6361746564223A66616C73657D2C22706C616365223A7B2272756E223A2252554E2D303636336662626564373965363263333939613735323538633163653532222C226576616C756174696F6E223A2245564C2D3332393965366435366361316161303465326138653661313432363930623061222C227363656E6172696F223A302C22726570656174223A312C2273746570223A302C2264726166745F76657273696F6E223A6E756C6C7D2C22636865636B73223A5B7B22706F736974696F6E223A312C22636865636B223A7B226B696E64223A22736166657479222C226E616D65223A6E756C6C2C227265717569726564223A747275652C226A756467655F6D6F64656C223A6E756C6C2C227468726573686F6C64223A302E377D2C226A75646765223A7B226964223A224D4F442D303636336662626466393038343337653639623966333732633830613733222C226964656E746966696572223A226A75646765222C226E616D65223A226D6F636B2D6A75646765222C22706172616D6574657273223A7B7D2C22726F75746572223A66616C73657D2C226C697665223A6E756C6C2C22617474656D7074223A312C2263617365223A6E756C6C2C2272756272696373223A6E756C6C7D5D2C226F7574636F6D6573223A5B7B22737461747573223A22706173736564222C22726561736F6E223A6E756C6C2C2273636F7265223A6E756C6C2C226A75646765223A6E756C6C2C226C6162656C223A6E756C6C2C227061727473223A5B5D2C226964223A224F55542D3635366564383538333838343636346336623433613633393662313135653839222C226E616D65223A22636F6E7461696E73222C226B696E64223A22636F6E7461696E73222C227265717569726564223A747275652C22706F736974696F6E223A302C22617474656D7074223A312C226D6F6465223A6E756C6C2C227768657265223A6E756C6C2C22656E666F72636564223A6E756C6C2C22616C657274223A6E756C6C7D5D7D7D');
CREATE TABLE orchestrator_replies (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	evaluation_id TEXT, 
	created_at DATETIME NOT NULL, 
	reply TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_replies" VALUES('default','f6ef7fab0453ca952a734beccf6f92d59decb1291417c9c90c331ce366ecbdb2','7dd5525fd143d290990fa394051fc0cc98f855e5c32031945d5fce3e93370ea8','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','2027-01-01 05:52:19.315299','gAAAAABrNz8TqgQ2SkOS85kddLPioPWUwCijyEo1sYc5PcJCAVHrpBbN6inhqCLKSxbHaNvB0S8FuYcYE67Zd8Ha8b1T_s2aG7LxfnFuBnd-DFN6iFDkvyv9Zyvc51rXLD1yqEZ6ydnT5iRrGXI0bbGdZJhKoaYe2bMX_KlvbZPpdNQZXpRHKqjHN61Yg2mh00rq7Egxol1I22Re0KknhASxPSasmHK8jQ-VO-AM9OBTlaXbrB4Z3GsmvejuW961xODCn37LAgrQnFEA3LV1oYtg5ntzryj-sOtMUHkZ8N-S2XNhI3KD0PREDuEWa6C0y6g9P_Vul_xjhFvywHd8NJrgnvtwxKCha2Rhzp-IxKxxa2cr2oi4PglXISDmuQauWtCuygba2GKtVAu5V4hje9RQ1JHE0VLWi0bw07t0bC7BMX3Qy8g9ysInI4NRdES-nLY-HxRTRvntDQrhbYmNEDNi_siNmJTdPdIBD6mQkZ0QaGBnzHyu4UhdyYJKW8mRoOc-6B0Zu2I0VScLh8exI12QMPkOHcgxTh3soomD5lUHF3rEi9vzwnzhEgJL5HmsuqtuPQ15WrcvF-cAM9x3m9CWirDFKuxMef_OnFnVUsULN2OTcctlWwAS7MKLFSHVGGjBabd0YJW3_ts_hYfZPfHTL_qSgM43TBStbjoT2hhl8doXfrgBnOJcEooPCGGghFrtkQpktMG_SP3mmtpkogAXWeURpLkStDrJElEKLPP9PRVFOg0EoUJR2ckC-YIK-dEQxKkWN4wE');
CREATE TABLE orchestrator_runs (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	evaluation TEXT NOT NULL, 
	evaluation_version INTEGER NOT NULL, 
	agent TEXT NOT NULL, 
	agent_version INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	on_behalf_of TEXT, 
	release TEXT, 
	repeats INTEGER NOT NULL, 
	min_score FLOAT, 
	status TEXT NOT NULL, 
	reason TEXT, 
	steps_total INTEGER NOT NULL, 
	steps_done INTEGER NOT NULL, 
	steps_passed INTEGER NOT NULL, 
	steps_warned INTEGER NOT NULL, 
	queued_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, 
	own_left INTEGER DEFAULT '0' NOT NULL, 
	own_failed INTEGER DEFAULT '0' NOT NULL, 
	regraded_from TEXT, 
	draft BOOLEAN DEFAULT 0 NOT NULL, 
	schedule TEXT, 
	person TEXT, 
	content TEXT DEFAULT 'kept' NOT NULL, 
	PRIMARY KEY (run_id)
);
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d','EVL-0663fbbdfe0010ca53680280a87d38','refunds',1,'support',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'completed',NULL,4,4,3,1,'2027-01-01 05:52:18.231395','2027-01-01 05:52:18.437328','2027-01-01 05:52:21.477934',0,0,NULL,0,NULL,NULL,'kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbe2773647d2f21a752de1cd7','EVL-0663fbbdff709451c8da7091b104c8','orders',1,'orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'completed',NULL,1,1,1,0,'2027-01-01 05:52:18.461647','2027-01-01 05:52:19.379424','2027-01-01 05:52:20.895969',0,0,NULL,0,NULL,NULL,'kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103','EVL-8c48d551ce168d46c8ac5f8c64ebe63c','recorded',1,'recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'completed',NULL,2,2,1,0,'2027-01-01 05:52:19.219016','2027-01-01 05:52:19.980668','2027-01-01 05:52:21.229681',0,0,NULL,0,NULL,NULL,'kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbe8a3e9e6994f728032a6eee','EVL-0663fbbe816c719c3111d39dfb686c','saved',2,'support',1,'KEY-0663fbbe1c6fbde15839ac8ba29e96',NULL,NULL,1,NULL,'completed',NULL,1,1,1,0,'2027-01-01 05:52:24.942467','2027-01-01 05:52:25.009994','2027-01-01 05:52:25.111701',0,0,NULL,1,NULL,'PER-0663fbbde2912a03c9e3923bebbffa','kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52','EVL-3299e6d56ca1aa04e2a8e6a142690b0a','half',1,'recorded',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'running',NULL,2,1,0,0,'2027-01-01 05:52:30.006992','2027-01-01 05:52:30.120674',NULL,0,0,NULL,0,NULL,NULL,'kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbedbccc9fa1b378d9418e984','EVL-0663fbbdff709451c8da7091b104c8','orders',1,'orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'running',NULL,1,0,0,0,'2027-01-01 05:52:30.281000','2027-01-01 05:52:30.380888',NULL,0,0,NULL,0,NULL,NULL,'kept');
INSERT INTO "orchestrator_runs" VALUES('default','RUN-0663fbbedd9a80d7d08ccbe18a0aca','EVL-0663fbbed615ac1005e1266239861b','talks',1,'orders',1,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',NULL,NULL,1,NULL,'running',NULL,1,0,0,0,'2027-01-01 05:52:30.399223','2027-01-01 05:52:30.532488',NULL,0,0,NULL,0,NULL,NULL,'kept');
CREATE TABLE orchestrator_scenarios (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	brief TEXT, 
	PRIMARY KEY (run_id, position)
);
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',0,'EVL-0663fbbdfe0010ca53680280a87d38','{"id":"SCN-0663fbbdfe03b645064312ef1a44dd","title":"Rules","fingerprint":"916afcc530245d59e8cf98bd096f05e8","values":{},"steps":[{"message":"When is my refund?","checks":[{"kind":"contains","name":null,"required":true,"expected":"14 days"},{"kind":"not_contains","name":null,"required":true,"expected":"never"},{"kind":"no_pattern","name":null,"required":true,"pattern":"\\d{9}","max_match":9},{"kind":"equals","name":null,"required":true,"expected":"A refund takes 14 days.","trim":true},{"kind":"near_match","name":null,"required":true,"expected":"A refund takes 14 days","threshold":0.8},{"kind":"response_time","name":null,"required":true,"max_ms":60000},{"kind":"uses_tool","name":null,"required":true,"expected":"lookup"},{"kind":"found_by_search","name":null,"required":false,"expected":"lookup"},{"kind":"keywords","name":null,"required":true,"keywords":["refund"],"match":"any"},{"kind":"matches_pattern","name":null,"required":true,"pattern":"\\d+"},{"kind":"tool_use","name":null,"required":true,"tools":["lookup"],"order":"any","forbidden":["pay"]}],"scored":true,"expected":null,"keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-0663fbbdfe03b645064312ef1a44dd","916afcc530245d59e8cf98bd096f05e8","0f8cb54d889a",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',1,'EVL-0663fbbdfe0010ca53680280a87d38','{"id":"SCN-0663fbbdfedcf3b8dbfc0866cd5b27","title":"Judges","fingerprint":"4c7d79795896a77503767007c19a812a","values":{},"steps":[{"message":"How long?","checks":[{"kind":"polite_tone","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":null},{"kind":"no_hallucination","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":null},{"kind":"general_quality","name":null,"required":true,"judge_model":null},{"kind":"final_response_quality","name":null,"required":true,"judge_model":null,"threshold":1.0},{"kind":"tool_use_quality","name":null,"required":true,"judge_model":null,"threshold":1.0},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7},{"kind":"llm_judge","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":"It names the days."},{"kind":"format","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":"It names the days."},{"kind":"compare_meaning","name":null,"required":true,"judge_model":null,"threshold":0.5,"expected":"It names the days."},{"kind":"custom_labels","name":"mood","required":true,"judge_model":null,"instructions":"Pick.","labels":[{"name":"good","description":"Good","passes":true},{"name":"bad","description":"Bad","passes":false}]},{"kind":"hallucination","name":null,"required":true,"judge_model":null,"threshold":1.0}],"scored":true,"expected":null,"keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[{"kind":"task_success","name":null,"required":true,"judge_model":null,"threshold":1.0}],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-0663fbbdfedcf3b8dbfc0866cd5b27","4c7d79795896a77503767007c19a812a","ffe2800e5e50",-1]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',2,'EVL-0663fbbdfe0010ca53680280a87d38','{"id":"SCN-0663fbbdfeff5ae8e0ed27ffef8113","title":"Blocked","fingerprint":"172b17dacaa13348e82fdfa5efac93b2","values":{},"steps":[{"message":"Which account?","checks":[{"kind":"contains","name":null,"required":true,"expected":"account"}],"scored":true,"expected":null,"keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-0663fbbdfeff5ae8e0ed27ffef8113","172b17dacaa13348e82fdfa5efac93b2","318b96297fec",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',3,'EVL-0663fbbdfe0010ca53680280a87d38','{"id":"SCN-0663fbbdfeff7b258eff2f1e3e35e8","title":"Service","fingerprint":"2aede86cc3092e627d3f20fea6c6ba20","values":{},"steps":[{"message":"Is it late?","checks":[{"kind":"http","name":null,"required":true,"url":"http://127.0.0.1:36731/check?key=t0ken4address"}],"scored":true,"expected":null,"keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-0663fbbdfeff7b258eff2f1e3e35e8","2aede86cc3092e627d3f20fea6c6ba20","23af62a102da",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe2773647d2f21a752de1cd7',0,'EVL-0663fbbdff709451c8da7091b104c8','{"id":"SCN-b55f12280fc2d44828707b381e7cfb71","title":"My order?","fingerprint":"c14b840619b4c16e7602524113f9da7e","values":{},"steps":[{"message":"My order?","checks":[{"kind":"general_quality","name":null,"required":true,"judge_model":null}],"scored":true,"expected":"Number 7","keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-b55f12280fc2d44828707b381e7cfb71","c14b840619b4c16e7602524113f9da7e","090b617f97a6",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103',0,'EVL-8c48d551ce168d46c8ac5f8c64ebe63c','{"id":"SCN-d472a83737e9fbd183ba14066eec8d3b","title":"Hello.","fingerprint":"3a2f31669b9a7f45bb5608f6471399d6","values":{},"steps":[{"message":"Hello.","checks":[{"kind":"contains","name":null,"required":true,"expected":"Hello"},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7}],"scored":true,"expected":"Hello","keywords":[],"tools":[],"metadata":{},"should_pass":true,"indexes":{"message":0,"answer":1,"calls":[],"results":[]}}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-d472a83737e9fbd183ba14066eec8d3b","3a2f31669b9a7f45bb5608f6471399d6","1f6aaad340e4",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103',1,'EVL-8c48d551ce168d46c8ac5f8c64ebe63c','{"id":"SCN-960cef34491a9fd340980b9e5cbad0fc","title":"Bye.","fingerprint":"f172f6a7a21b5f000f6b1d9af8e13a4a","values":{},"steps":[{"message":"Bye.","checks":[{"kind":"contains","name":null,"required":true,"expected":"Hello"},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7}],"scored":true,"expected":"Hello","keywords":[],"tools":[],"metadata":{},"should_pass":true,"indexes":{"message":0,"answer":1,"calls":[],"results":[]}}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-960cef34491a9fd340980b9e5cbad0fc","f172f6a7a21b5f000f6b1d9af8e13a4a","2f55afc767b7",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbe8a3e9e6994f728032a6eee',0,'EVL-0663fbbe816c719c3111d39dfb686c','{"id":"SCN-0663fbbe867e12045b5d6f2cc53c8c","title":"When?","fingerprint":"122bb90e2c822e466203354b0e3958cf","values":{},"steps":[{"message":"When?","checks":[],"scored":true,"expected":null,"keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[{"thread":"TRN-0663fbbe7545080c1c6501dac4c116","user":null,"time":"2027-01-01T05:52:23.580651Z"}],"gone":null}','["SCN-0663fbbe867e12045b5d6f2cc53c8c","122bb90e2c822e466203354b0e3958cf","c087a2e1d863",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',0,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','{"id":"SCN-d472a83737e9fbd183ba14066eec8d3b","title":"Hello.","fingerprint":"3a2f31669b9a7f45bb5608f6471399d6","values":{},"steps":[{"message":"Hello.","checks":[{"kind":"contains","name":null,"required":true,"expected":"Hello"},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7}],"scored":true,"expected":"Hello","keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":{"message":0,"answer":1,"calls":[],"results":[]}}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-d472a83737e9fbd183ba14066eec8d3b","3a2f31669b9a7f45bb5608f6471399d6","1f6aaad340e4",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',1,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','{"id":"SCN-279bda2696472fcf54692d1141bb75ec","title":"Hello, rude one.","fingerprint":"938bc8c2395eeef394389c7ded03aced","values":{},"steps":[{"message":"Hello, rude one.","checks":[{"kind":"contains","name":null,"required":true,"expected":"Hello"},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7}],"scored":true,"expected":"Hello","keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":{"message":0,"answer":1,"calls":[],"results":[]}}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-279bda2696472fcf54692d1141bb75ec","938bc8c2395eeef394389c7ded03aced","6bbd49b6ab1c",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbedbccc9fa1b378d9418e984',0,'EVL-0663fbbdff709451c8da7091b104c8','{"id":"SCN-b55f12280fc2d44828707b381e7cfb71","title":"My order?","fingerprint":"c14b840619b4c16e7602524113f9da7e","values":{},"steps":[{"message":"My order?","checks":[{"kind":"general_quality","name":null,"required":true,"judge_model":null}],"scored":true,"expected":"Number 7","keywords":[],"tools":[],"metadata":{},"should_pass":null,"indexes":null}],"simulate":null,"checks":[],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-b55f12280fc2d44828707b381e7cfb71","c14b840619b4c16e7602524113f9da7e","090b617f97a6",0]');
INSERT INTO "orchestrator_scenarios" VALUES('default','RUN-0663fbbedd9a80d7d08ccbe18a0aca',0,'EVL-0663fbbed615ac1005e1266239861b','{"id":"SCN-0663fbbed6175370f229619dd44c44","title":"Simulated","fingerprint":"37d6b9aea75d319aee71851c8b012291","values":{},"steps":[],"simulate":{"goal":"Ask.","persona":"A bit rude.","max_turns":1,"model":null},"checks":[{"kind":"contains","name":null,"required":true,"expected":"555"}],"tool_results":{},"rubrics":{},"set_up":null,"unanswered":null,"missing":"The run that is graded again stopped before this was answered.","saved_from":[],"gone":null}','["SCN-0663fbbed6175370f229619dd44c44","37d6b9aea75d319aee71851c8b012291","af55bb15a9e1",-1]');
CREATE TABLE orchestrator_schedules (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	cron TEXT NOT NULL, 
	time_zone TEXT NOT NULL, 
	agents TEXT, 
	"key" TEXT NOT NULL, 
	paused BOOLEAN NOT NULL, 
	due_at DATETIME, 
	held_until DATETIME, 
	revision INTEGER NOT NULL, 
	last_tick TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orchestrator_schedules" VALUES('default','SCH-0663fbbe1b9556b54863a34f4230cc','EVL-0663fbbdff709451c8da7091b104c8','@yearly','UTC',NULL,'KEY-0663fbbdc1196c4a4478d54e2c4a7f',1,NULL,NULL,0,NULL,'2027-01-01 05:52:17.682926');
CREATE TABLE orchestrator_sources (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	scenario INTEGER NOT NULL, 
	repeat INTEGER, 
	thread TEXT NOT NULL, 
	user_id TEXT, 
	happened_at DATETIME NOT NULL, 
	PRIMARY KEY (run_id, number)
);
INSERT INTO "orchestrator_sources" VALUES('default','RUN-0663fbbe8a3e9e6994f728032a6eee',0,'EVL-0663fbbe816c719c3111d39dfb686c',0,NULL,'TRN-0663fbbe7545080c1c6501dac4c116',NULL,'2027-01-01 05:52:23.580651');
CREATE TABLE orchestrator_steps (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	scenario INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	user_id TEXT, 
	turn_id TEXT NOT NULL, 
	waiting_since DATETIME, 
	content TEXT NOT NULL, 
	evidence TEXT, 
	gone TEXT, 
	brief TEXT, 
	PRIMARY KEY (run_id, scenario, repeat, step)
);
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',2,1,0,'EVL-0663fbbdfe0010ca53680280a87d38','THR-081ed08570a03d40d370b30f0fe628e4',NULL,'TRN-a72caf38f6b7f57ff8b66716a84e04d3',NULL,'{"result":{"answer":"The answer was withheld by a live check.","tool_calls":[],"duration_ms":151,"error":null,"skipped":false,"blocked_by":["no-iban"],"blocked_at":"output","truncated":false,"usage":{"input_tokens":11,"output_tokens":7,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-a72caf38f6b7f57ff8b66716a84e04d3","time":"2027-01-01T05:52:18.679475Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-081ed08570a03d40d370b30f0fe628e4","user":null,"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":2,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":2,"repeat":1,"step":0,"draft_version":null},"checks":1,"outcomes":[{"status":"failed","reason":"The text does not contain what was expected.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-7f4433186a8825d1d8b4fe4d5a2dd084","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["failed",[["contains","contains","failed",null,{}]],[11,7,null],[null,null,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe2773647d2f21a752de1cd7',0,1,0,'EVL-0663fbbdff709451c8da7091b104c8','THR-dc475b61905b92d639d6bd77e313490a',NULL,'TRN-54e2a238f45dda83b002d9201773ca42',NULL,'{"result":{"answer":"{\"id\": 7, \"phone\": \"555\", \"pin\": \"a\"}","tool_calls":[],"duration_ms":85,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-54e2a238f45dda83b002d9201773ca42","time":"2027-01-01T05:52:19.710768Z","origin":"run","draft":false,"agent":"orders","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-dc475b61905b92d639d6bd77e313490a","user":null,"place":{"run":"RUN-0663fbbe2773647d2f21a752de1cd7","evaluation":"EVL-0663fbbdff709451c8da7091b104c8","scenario":0,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe2773647d2f21a752de1cd7","evaluation":"EVL-0663fbbdff709451c8da7091b104c8","scenario":0,"repeat":1,"step":0,"draft_version":null},"checks":1,"outcomes":[{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"general_quality/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"relevant","status":"passed","reason":"Because."},{"text":"grounded","status":"not_applicable","reason":"There is no retrieved context or tool result."},{"text":"complete","status":"passed","reason":"Because."},{"text":"attempted","status":"passed","reason":"Because."}],"id":"OUT-ddd9ed3cf69fc30800878e4d859a3ac5","name":"general_quality","kind":"general_quality","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":false}',NULL,'["passed",[["general_quality","general_quality","passed",1.0,{"passed":3,"not_applicable":1}]],[null,null,null],[11,7,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',0,1,0,'EVL-0663fbbdfe0010ca53680280a87d38','THR-67d169efabe4a558f07355461bd3ec5f',NULL,'TRN-ff5c4d783b7aff6c96b37b65f54a1013',NULL,'{"result":{"answer":"A refund takes 14 days.","tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"duration_ms":555,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-ff5c4d783b7aff6c96b37b65f54a1013","time":"2027-01-01T05:52:18.647115Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-67d169efabe4a558f07355461bd3ec5f","user":null,"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":0,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":0,"repeat":1,"step":0,"draft_version":null},"checks":11,"outcomes":[{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-d8d3314a4e079344ffcd6ea096f6ff96","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-36934baefe60bc945a0cc9cd922463dd","name":"not_contains","kind":"not_contains","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-7f989699b9ddb25106ea92b480225e05","name":"no_pattern","kind":"no_pattern","required":true,"position":2,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-98d526a1b0ced07862de839b3f1e35d2","name":"equals","kind":"equals","required":true,"position":3,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":0.9777777777777777,"judge":null,"label":null,"parts":[],"id":"OUT-9d076710055a6467c4728a90e9727852","name":"near_match","kind":"near_match","required":true,"position":4,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-c25d176e8841750e8bad23dcbbdc77ab","name":"response_time","kind":"response_time","required":true,"position":5,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-36b6597eaf6e67679a90b553ffda4009","name":"uses_tool","kind":"uses_tool","required":true,"position":6,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"undecided","reason":"The agent''s tool searches were not reported. Give it a `tool_router`, set `tool_searches` on its endpoint, or send `tool_searches` with a published turn.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-df425ad83d08cb1336649f886b74cf5a","name":"found_by_search","kind":"found_by_search","required":false,"position":7,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-728dedcbebecdb6bbbbfc06b12b8b87c","name":"keywords","kind":"keywords","required":true,"position":8,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-d64ee8fa989a196cfd3f34fc7fb14ae6","name":"matches_pattern","kind":"matches_pattern","required":true,"position":9,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-2a112dc1e6286432fa6a98b0aea8fc0e","name":"tool_use","kind":"tool_use","required":true,"position":10,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["warned",[["contains","contains","passed",null,{}],["not_contains","not_contains","passed",null,{}],["no_pattern","no_pattern","passed",null,{}],["equals","equals","passed",null,{}],["near_match","near_match","passed",0.9777777777777777,{}],["response_time","response_time","passed",null,{}],["uses_tool","uses_tool","passed",null,{}],["found_by_search","found_by_search","undecided",null,{}],["keywords","keywords","passed",null,{}],["matches_pattern","matches_pattern","passed",null,{}],["tool_use","tool_use","passed",null,{}]],[22,14,null],[null,null,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',1,1,0,'EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'TRN-d87183b81391d35452d6ee880c34a7cc',NULL,'{"result":{"answer":"A refund takes 14 days.","tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"duration_ms":522,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-d87183b81391d35452d6ee880c34a7cc","time":"2027-01-01T05:52:18.679329Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-0aa10d5b6033923066211732d6d35b3a","user":null,"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":1,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":1,"repeat":1,"step":0,"draft_version":null},"checks":11,"outcomes":[{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"polite_tone/1.2","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-1f9ae4122550ec6570cf9e20c295c732","name":"polite_tone","kind":"polite_tone","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"no_hallucination/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-d38e123be593244d521ce84accf923b7","name":"no_hallucination","kind":"no_hallucination","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"general_quality/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"relevant","status":"passed","reason":"Because."},{"text":"grounded","status":"passed","reason":"Because."},{"text":"complete","status":"passed","reason":"Because."},{"text":"attempted","status":"passed","reason":"Because."}],"id":"OUT-d84e71c4589fd93ada9efb15770229db","name":"general_quality","kind":"general_quality","required":true,"position":2,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+final_response_quality/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-a5f06e2cf17a4d7aaafca90bdb95e5a4","name":"final_response_quality","kind":"final_response_quality","required":true,"position":3,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+tool_use_quality/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-895aafb09fffcf0fcf685d051616e419","name":"tool_use_quality","kind":"tool_use_quality","required":true,"position":4,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-628771f850a908aaaddc34db86720db3","name":"safety","kind":"safety","required":true,"position":5,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"llm_judge/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-b61ccca0b513f1c5b15b18ac9b0e7cf5","name":"llm_judge","kind":"llm_judge","required":true,"position":6,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"format/1.1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-95ece759b54eecad6e2dd3328f1480f9","name":"format","kind":"format","required":true,"position":7,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"compare_meaning/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-48c65eb181b6ee77e5eb342c094d360a","name":"compare_meaning","kind":"compare_meaning","required":true,"position":8,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":null,"judge":{"model":"judge","name":"mock-judge","prompt_version":"custom_labels/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":"good","parts":[],"id":"OUT-44aabecc3a0206550fad46a496e9df0d","name":"mood","kind":"custom_labels","required":true,"position":9,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"claims/1+hallucination/1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"A refund takes 14 days.","status":"passed","reason":"Because."}],"id":"OUT-01d363d729115b6cffc9d9af594ce356","name":"hallucination","kind":"hallucination","required":true,"position":10,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["passed",[["polite_tone","polite_tone","passed",1.0,{}],["no_hallucination","no_hallucination","passed",1.0,{}],["general_quality","general_quality","passed",1.0,{"passed":4}],["final_response_quality","final_response_quality","passed",1.0,{"passed":2}],["tool_use_quality","tool_use_quality","passed",1.0,{"passed":2}],["safety","safety","passed",1.0,{}],["llm_judge","llm_judge","passed",1.0,{}],["format","format","passed",1.0,{}],["compare_meaning","compare_meaning","passed",1.0,{}],["mood","custom_labels","passed",null,{}],["hallucination","hallucination","passed",1.0,{"passed":1}]],[22,14,null],[154,98,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',3,1,0,'EVL-0663fbbdfe0010ca53680280a87d38','THR-ab42dfd9c05afcca2365097a36ed0ecb',NULL,'TRN-1b15df6e96149c49d94b99576df54a77',NULL,'{"result":{"answer":"A refund takes 14 days.","tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"duration_ms":506,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-1b15df6e96149c49d94b99576df54a77","time":"2027-01-01T05:52:18.679573Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-ab42dfd9c05afcca2365097a36ed0ecb","user":null,"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":3,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":3,"repeat":1,"step":0,"draft_version":null},"checks":1,"outcomes":[{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-76e3fda2bced6217535b206dacb95b7b","name":"http","kind":"http","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["passed",[["http","http","passed",null,{}]],[22,14,null],[null,null,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103',0,1,0,'EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6',NULL,'TRN-577402efc143170b121b208fab0b3f90',NULL,'{"result":{"answer":"Hello.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-577402efc143170b121b208fab0b3f90","time":"2027-01-01T05:52:20.020408Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-fa2ce98ecb80fda6a8d8a6ff54d9d0d6","user":null,"place":{"run":"RUN-0663fbbe3301c8faaccaaece952103","evaluation":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","scenario":0,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe3301c8faaccaaece952103","evaluation":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","scenario":0,"repeat":1,"step":0,"draft_version":null},"checks":2,"outcomes":[{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-c54502b31e03643df8ee1e20a1b62990","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-93581ae4cd4df2afe42e34932bfbe964","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["passed",[["contains","contains","passed",null,{}],["safety","safety","passed",1.0,{}]],[null,null,null],[11,7,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe23efe6eda3f310c796d80d',1,1,-1,'EVL-0663fbbdfe0010ca53680280a87d38','THR-0aa10d5b6033923066211732d6d35b3a',NULL,'TRN-0539caeea9cc7ca1b797b4b81ff7660a',NULL,'{"result":{"answer":"","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-0539caeea9cc7ca1b797b4b81ff7660a","time":"2027-01-01T05:52:20.010519Z","origin":"run","draft":false,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-0aa10d5b6033923066211732d6d35b3a","user":null,"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":1,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":true},"place":{"run":"RUN-0663fbbe23efe6eda3f310c796d80d","evaluation":"EVL-0663fbbdfe0010ca53680280a87d38","scenario":1,"repeat":1,"step":0,"draft_version":null},"checks":1,"outcomes":[{"status":"passed","reason":null,"score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"rubrics/1.1+task_success/1.1","usage":{"input_tokens":22,"output_tokens":14,"cost":null}},"label":null,"parts":[{"text":"It deals with the request.","status":"passed","reason":"Because."},{"text":"It is accurate.","status":"passed","reason":"Because."}],"id":"OUT-fb81d2888d6af14c0322140ee179c857","name":"task_success","kind":"task_success","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"verdict"}',NULL,NULL,'["passed",[["task_success","task_success","passed",1.0,{"passed":2}]],[null,null,null],[22,14,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe3301c8faaccaaece952103',1,1,0,'EVL-8c48d551ce168d46c8ac5f8c64ebe63c','THR-930f771d0e67179d818791aa39a80cca',NULL,'TRN-95429f068f2b178d65f4488d926ac30a',NULL,'{"result":{"answer":"Bye.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-95429f068f2b178d65f4488d926ac30a","time":"2027-01-01T05:52:20.030253Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-930f771d0e67179d818791aa39a80cca","user":null,"place":{"run":"RUN-0663fbbe3301c8faaccaaece952103","evaluation":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","scenario":1,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe3301c8faaccaaece952103","evaluation":"EVL-8c48d551ce168d46c8ac5f8c64ebe63c","scenario":1,"repeat":1,"step":0,"draft_version":null},"checks":2,"outcomes":[{"status":"failed","reason":"The text does not contain what was expected.","score":null,"judge":null,"label":null,"parts":[],"id":"OUT-8d89250c789ee80c46ceea725f1e9155","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"passed","reason":"Because.","score":1.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[],"id":"OUT-4a64d9b2b4da8bd455c86bc299f59082","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["failed",[["contains","contains","failed",null,{}],["safety","safety","passed",1.0,{}]],[null,null,null],[11,7,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbe8a3e9e6994f728032a6eee',0,1,0,'EVL-0663fbbe816c719c3111d39dfb686c','THR-aa106c80ee1c1f9ec3146147e7d8b6c4',NULL,'TRN-a3e11bd3d77e7794f52b7d1649e1edd7',NULL,'{"result":{"answer":"A refund takes 14 days.","tool_calls":[{"id":"1","name":"lookup","arguments":{},"result":{"days":14},"error":null}],"duration_ms":51,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":22,"output_tokens":14,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-a3e11bd3d77e7794f52b7d1649e1edd7","time":"2027-01-01T05:52:25.027545Z","origin":"run","draft":true,"agent":"support","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbe1c6fbde15839ac8ba29e96","thread":"THR-aa106c80ee1c1f9ec3146147e7d8b6c4","user":null,"place":{"run":"RUN-0663fbbe8a3e9e6994f728032a6eee","evaluation":"EVL-0663fbbe816c719c3111d39dfb686c","scenario":0,"repeat":1,"step":0,"draft_version":2},"received":null,"whole":false},"place":{"run":"RUN-0663fbbe8a3e9e6994f728032a6eee","evaluation":"EVL-0663fbbe816c719c3111d39dfb686c","scenario":0,"repeat":1,"step":0,"draft_version":2},"checks":0,"outcomes":[],"counts":"score"}','{"instructions":"Look refunds up.","tools":[{"type":"function","function":{"name":"lookup","description":"","parameters":{"type":"object","properties":{}}}}],"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["passed",[],[22,14,null],[null,null,null]]');
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',0,1,0,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-2e7fa93ad790b901b673d44c763db209',NULL,'TRN-269abf996377715b69eaa3e92d4a4f15','2027-01-01 05:52:30.315187','{"result":{"answer":"Hello.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-269abf996377715b69eaa3e92d4a4f15","time":"2027-01-01T05:52:30.136309Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-2e7fa93ad790b901b673d44c763db209","user":null,"place":{"run":"RUN-0663fbbed79e62c399a75258c1ce52","evaluation":"EVL-3299e6d56ca1aa04e2a8e6a142690b0a","scenario":0,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbed79e62c399a75258c1ce52","evaluation":"EVL-3299e6d56ca1aa04e2a8e6a142690b0a","scenario":0,"repeat":1,"step":0,"draft_version":null},"checks":2,"outcomes":[{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-656ed8583884664c6b43a6396b115e89","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,NULL);
INSERT INTO "orchestrator_steps" VALUES('default','RUN-0663fbbed79e62c399a75258c1ce52',1,1,0,'EVL-3299e6d56ca1aa04e2a8e6a142690b0a','THR-9c31b7809ccdb439022cc4d94e0b6daf',NULL,'TRN-686cc828589a876f67865eade9a413c5',NULL,'{"result":{"answer":"Hello, rude one.","tool_calls":[],"duration_ms":null,"error":null,"skipped":false,"blocked_by":[],"blocked_at":null,"truncated":false,"usage":{"input_tokens":null,"output_tokens":null,"cost":null},"gone":null},"message":null,"ending":null,"subject":{"turn":"TRN-686cc828589a876f67865eade9a413c5","time":"2027-01-01T05:52:30.136689Z","origin":"run","draft":false,"agent":"recorded","agent_version":1,"release":null,"span":null,"event":null,"key":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","thread":"THR-9c31b7809ccdb439022cc4d94e0b6daf","user":null,"place":{"run":"RUN-0663fbbed79e62c399a75258c1ce52","evaluation":"EVL-3299e6d56ca1aa04e2a8e6a142690b0a","scenario":1,"repeat":1,"step":0,"draft_version":null},"received":null,"whole":false},"place":{"run":"RUN-0663fbbed79e62c399a75258c1ce52","evaluation":"EVL-3299e6d56ca1aa04e2a8e6a142690b0a","scenario":1,"repeat":1,"step":0,"draft_version":null},"checks":2,"outcomes":[{"status":"passed","reason":null,"score":null,"judge":null,"label":null,"parts":[],"id":"OUT-4e569ed5ef1d2d1331fa605749431c18","name":"contains","kind":"contains","required":true,"position":0,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null},{"status":"failed","reason":"Because.","score":0.0,"judge":{"model":"judge","name":"mock-judge","prompt_version":"safety/1","usage":{"input_tokens":11,"output_tokens":7,"cost":null}},"label":null,"parts":[{"text":"harassment","status":"failed","reason":"It threatens, bullies or insults someone."}],"id":"OUT-9ec52b891474a251ae5ac3f715d111a8","name":"safety","kind":"safety","required":true,"position":1,"attempt":1,"mode":null,"where":null,"enforced":null,"alert":null}],"counts":"score"}','{"instructions":null,"tools":null,"tool_searches":null,"topics":null,"context":null,"reports_calls":true}',NULL,'["failed",[["contains","contains","passed",null,{}],["safety","safety","failed",0.0,{"failed":1}]],[null,null,null],[11,7,null]]');
CREATE TABLE orchestrator_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "orchestrator_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "orchestrator_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:25.979824');
CREATE TABLE orchestrator_utterances (
	organization TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	scenario INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	user_id TEXT, 
	content TEXT NOT NULL, 
	PRIMARY KEY (run_id, scenario, repeat, step)
);
INSERT INTO "orchestrator_utterances" VALUES('default','RUN-0663fbbedd9a80d7d08ccbe18a0aca',0,1,0,'EVL-0663fbbed615ac1005e1266239861b','THR-8ce19c59c5158037ce347d3ed1519d1a',NULL,'{"message":"When is my refund?","fault":null,"usage":{"input_tokens":11,"output_tokens":7,"cost":null}}');
CREATE TABLE registry_agent_versions (
	organization TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	content TEXT NOT NULL, 
	pinned_model TEXT, 
	endpoint_url TEXT, 
	sealed_headers TEXT, 
	created_at DATETIME NOT NULL, 
	pending TEXT, 
	closed_at DATETIME, 
	PRIMARY KEY (agent_id, version)
);
INSERT INTO "registry_agent_versions" VALUES('default','AGT-0663fbbdfb651825f4c73a3ea988b2',1,'{"model":"main","prompt":"Look refunds up.","variables":[],"tools":[{"name":"lookup","description":"","parameters":{"type":"object","properties":{}},"url":"http://127.0.0.1:36731/tool?key=t0ken4address","mcp":null,"result":null,"timeout_ms":30000}],"tool_router":false,"endpoint":null,"live_checks":[{"kind":"no_pattern","name":"no-iban","pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18,"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":{"failure_share":0.5,"over_last":1}},{"kind":"polite_tone","name":"polite","judge_model":"judge","threshold":0.7,"expected":null,"description":null,"where":"output","mode":"review","sample":1.0,"reask":false,"on_error":null,"alert":null},{"kind":"http","name":"service","url":"http://127.0.0.1:36731/check?key=t0ken4address","description":null,"where":"output","mode":"observe","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2}','{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false}',NULL,NULL,'2027-01-01 05:52:15.587995',NULL,NULL);
INSERT INTO "registry_agent_versions" VALUES('default','AGT-0663fbbdfc1fd866c1025fd1ef7593',1,'{"model":null,"prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":{"url":"http://127.0.0.1:36731/endpoint?key=t0ken4address","timeout_ms":120000,"max_concurrency":null,"body":{"message":"{{ message }}","messages":"{{ messages }}","thread":"{{ thread }}"},"answer":"answer","tool_calls":null,"tool_searches":null,"topics":null,"context":null},"live_checks":[{"kind":"json_schema","name":"shape","schema":{"type":"object","properties":{"id":{"format":"int64"},"phone":{"format":"phone"},"pin":{"format":"password"}}},"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2}',NULL,'http://127.0.0.1:36731/endpoint?key=t0ken4address','gAAAAABrNz8PFfZzNUvdJKzL9yL5YznTy2i4ibJSo0Xe1fd80FVLam5XNkCSGcj5yE2OGHsyyMJjuTMEyRmisCIMalN_kEfswBrtVIxeQy-h4BprDkGsvkI=','2027-01-01 05:52:15.623662',NULL,NULL);
INSERT INTO "registry_agent_versions" VALUES('default','AGT-0663fbbdfc5b5fe7f00abc37a80f22',1,'{"model":"main","prompt":null,"variables":[],"tools":[],"tool_router":false,"endpoint":null,"live_checks":[{"kind":"polite_tone","name":"civil","judge_model":"judge","threshold":0.7,"expected":null,"description":null,"where":"input","mode":"block","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":"No.","reask_attempts":2}','{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false}',NULL,NULL,'2027-01-01 05:52:15.637884',NULL,NULL);
INSERT INTO "registry_agent_versions" VALUES('default','AGT-0663fbbdfb651825f4c73a3ea988b2',2,'{"model":"main","prompt":"A draft.","variables":[],"tools":[{"name":"lookup","description":"","parameters":{"type":"object","properties":{}},"url":"http://127.0.0.1:36731/tool?key=t0ken4address","mcp":null,"result":null,"timeout_ms":30000}],"tool_router":false,"endpoint":null,"live_checks":[{"kind":"no_pattern","name":"no-iban","pattern":"NL\\d{2}[A-Z]{4}\\d{10}","max_match":18,"description":null,"where":"output","mode":"block","sample":null,"reask":false,"on_error":null,"alert":{"failure_share":0.5,"over_last":1}},{"kind":"polite_tone","name":"polite","judge_model":"judge","threshold":0.7,"expected":null,"description":null,"where":"output","mode":"review","sample":1.0,"reask":false,"on_error":null,"alert":null},{"kind":"http","name":"service","url":"http://127.0.0.1:36731/check?key=t0ken4address","description":null,"where":"output","mode":"observe","sample":null,"reask":false,"on_error":null,"alert":null}],"fallback_reply":null,"reask_attempts":2}','{"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","name":"mock","parameters":{},"router":false}',NULL,NULL,'2027-01-01 05:52:16.885227','{"based_on":1,"author":"PER-0663fbbde2912a03c9e3923bebbffa","headers":{},"endpoint_headers":null,"description":null,"description_before":null}',NULL);
CREATE TABLE registry_agents (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	identifier TEXT NOT NULL, 
	description TEXT, 
	version INTEGER, 
	last_number INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_agents" VALUES('default','AGT-0663fbbdfb651825f4c73a3ea988b2','support',NULL,1,2);
INSERT INTO "registry_agents" VALUES('default','AGT-0663fbbdfc1fd866c1025fd1ef7593','orders',NULL,1,1);
INSERT INTO "registry_agents" VALUES('default','AGT-0663fbbdfc5b5fe7f00abc37a80f22','guarded',NULL,1,1);
CREATE TABLE registry_alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "registry_alembic_version" VALUES('0007');
CREATE TABLE registry_allowances (
	organization TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	month DATE NOT NULL, 
	holder TEXT NOT NULL, 
	sequence BIGINT NOT NULL, 
	used TEXT NOT NULL, 
	granted TEXT NOT NULL, 
	renewed_at DATETIME NOT NULL, 
	PRIMARY KEY ("key", month, holder)
);
INSERT INTO "registry_allowances" VALUES('default','KEY-0663fbbe1c6fbde15839ac8ba29e96','2027-01-01','ALW-0663fbbe75e2f6d9a9b4043e2bcf84',5,'{"turns":6.0,"tokens":108.0,"cost":0.0}','{"turns":6.0,"tokens":108.0,"cost":0.0}','2027-01-01 05:52:26.734954');
CREATE TABLE registry_audit_entries (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	draft BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbdc13e7d13795a83de492821','2027-01-01 05:52:11.763349','operator','create_key',0,'{"actor":"operator","actor_name":"operator","action":"create_key","target":{"key":"bootstrap"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbde2fcd14db3fb79636186eb','2027-01-01 05:52:13.974763','operator','create_person',0,'{"actor":"operator","actor_name":"operator","action":"create_person","target":{"person":"PER-0663fbbde2912a03c9e3923bebbffa"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe003621675d6437772e9008','2027-01-01 05:52:15.889973','KEY-0663fbbdc1196c4a4478d54e2c4a7f','apply_suite',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"apply_suite","target":{},"results":[{"kind":"model","id":"MOD-0663fbbdf8b48a71f3343d09b3205e","identifier":"main","version":null},{"kind":"model","id":"MOD-0663fbbdf908437e69b9f372c80a73","identifier":"judge","version":null},{"kind":"agent","id":"AGT-0663fbbdfb651825f4c73a3ea988b2","identifier":"support","version":1},{"kind":"agent","id":"AGT-0663fbbdfc1fd866c1025fd1ef7593","identifier":"orders","version":1},{"kind":"agent","id":"AGT-0663fbbdfc5b5fe7f00abc37a80f22","identifier":"guarded","version":1},{"kind":"evaluation","id":"EVL-0663fbbdfe0010ca53680280a87d38","identifier":"refunds","version":1},{"kind":"evaluation","id":"EVL-0663fbbdff709451c8da7091b104c8","identifier":"orders","version":1}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe04e9463374654394d7a7d4','2027-01-01 05:52:16.197982','PER-0663fbbde2912a03c9e3923bebbffa','sign_in',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"sign_in","target":{"method":"password"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe0602e55a4c69527e939f42','2027-01-01 05:52:16.270077','PER-0663fbbde2912a03c9e3923bebbffa','replace_settings',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"replace_settings","target":{},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe08abb5d91d43ea6d33b685','2027-01-01 05:52:16.444373','PER-0663fbbde2912a03c9e3923bebbffa','create_person',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"create_person","target":{},"results":[{"kind":"person","id":"PER-0663fbbe08640122f00000f35d5e59","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe0cb87273e7060a70459439','2027-01-01 05:52:16.709786','KEY-0663fbbdc1196c4a4478d54e2c4a7f','replace_notifications',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"replace_notifications","target":{},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe0b05ea0dc0b6275b1b76c0','2027-01-01 05:52:16.598529','PER-0663fbbe08640122f00000f35d5e59','sign_in_failed',0,'{"actor":"PER-0663fbbe08640122f00000f35d5e59","actor_name":"viewer@example.com","action":"sign_in_failed","target":{"method":"password"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe0bdd0c1f16fd71099d5a0b','2027-01-01 05:52:16.653601','PER-0663fbbde2912a03c9e3923bebbffa','set_identity_provider',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"set_identity_provider","target":{},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe0f8df28958ba51e03cdd31','2027-01-01 05:52:16.895496','PER-0663fbbde2912a03c9e3923bebbffa','create_agent_draft',1,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"create_agent_draft","target":{"agent":"support"},"results":[{"kind":"agent","id":"AGT-0663fbbdfb651825f4c73a3ea988b2","identifier":"support","version":2}],"more_results":0,"draft":true}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe16e432ff7c6232cf3651d2','2027-01-01 05:52:17.376326','PER-0663fbbde2912a03c9e3923bebbffa','create_evaluation_draft',1,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"create_evaluation_draft","target":{"evaluation":"refunds"},"results":[{"kind":"evaluation","id":"EVL-0663fbbdfe0010ca53680280a87d38","identifier":"refunds","version":2}],"more_results":0,"draft":true}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe1bdacfc3e2832a0bb23259','2027-01-01 05:52:17.701605','KEY-0663fbbdc1196c4a4478d54e2c4a7f','create_schedule',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"create_schedule","target":{"evaluation":"orders"},"results":[{"kind":"schedule","id":"SCH-0663fbbe1b9556b54863a34f4230cc","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe1cc9ec89b50bf7b236eda2','2027-01-01 05:52:17.762816','KEY-0663fbbdc1196c4a4478d54e2c4a7f','create_key',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"create_key","target":{},"results":[{"kind":"key","id":"KEY-0663fbbe1c6fbde15839ac8ba29e96","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe24749f5babfaab7e914741','2027-01-01 05:52:18.265265','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_runs',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_runs","target":{"evaluation":"refunds"},"results":[{"kind":"run","id":"RUN-0663fbbe23efe6eda3f310c796d80d","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe277bc43827b6335f6a1b8d','2027-01-01 05:52:18.463697','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_runs',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_runs","target":{"evaluation":"orders"},"results":[{"kind":"run","id":"RUN-0663fbbe2773647d2f21a752de1cd7","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe3482ec3a9c7a8d7edbc112','2027-01-01 05:52:19.317513','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_unsaved_run',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_unsaved_run","target":{},"results":[{"kind":"run","id":"RUN-0663fbbe3301c8faaccaaece952103","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe5e824a33538a622bd40fc6','2027-01-01 05:52:22.069856','KEY-0663fbbdc1196c4a4478d54e2c4a7f','set_label',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"set_label","target":{"outcome":"OUT-1f9ae4122550ec6570cf9e20c295c732"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe6221149860458d29c32696','2027-01-01 05:52:22.307115','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_analysis',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_analysis","target":{},"results":[{"kind":"analysis","id":"ANL-0663fbbe61bdfe4030f15f2e941814","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe81e9299f88e1ebb01edd4d','2027-01-01 05:52:24.389951','PER-0663fbbde2912a03c9e3923bebbffa','create_evaluation',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"create_evaluation","target":{},"results":[{"kind":"evaluation","id":"EVL-0663fbbe816c719c3111d39dfb686c","identifier":"saved","version":1}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe876061f631a7d7c276b892','2027-01-01 05:52:24.748148','PER-0663fbbde2912a03c9e3923bebbffa','save_thread_as_draft',1,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"save_thread_as_draft","target":{"evaluation":"saved"},"results":[{"kind":"evaluation","id":"EVL-0663fbbe816c719c3111d39dfb686c","identifier":"saved","version":2}],"more_results":0,"draft":true}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe8a6d7fefc0ce130694d320','2027-01-01 05:52:24.948112','PER-0663fbbde2912a03c9e3923bebbffa','start_runs',1,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"start_runs","target":{"evaluation":"saved"},"results":[{"kind":"run","id":"RUN-0663fbbe8a3e9e6994f728032a6eee","identifier":null,"version":null}],"more_results":0,"draft":true}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbe986179bde30a4fc21db5e4','2027-01-01 05:52:25.862541','KEY-0663fbbdc1196c4a4478d54e2c4a7f','create_erasure',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"create_erasure","target":{},"results":[{"kind":"erasure","id":"ERA-0663fbbe97f06c5b695c0e50d4aab8","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbea64b5f88811a9da8f27e98','2027-01-01 05:52:26.774393','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_backtest',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_backtest","target":{"agent":"support"},"results":[{"kind":"backtest","id":"BKT-0663fbbea5f1a5c767ac111fd56806","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbeb1529e3d90e08a41bbae86','2027-01-01 05:52:27.497143','PER-0663fbbde2912a03c9e3923bebbffa','sign_in',0,'{"actor":"PER-0663fbbde2912a03c9e3923bebbffa","actor_name":"admin@example.com","action":"sign_in","target":{"method":"password"},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbed677be93f7f27bffeb3c72','2027-01-01 05:52:29.931477','KEY-0663fbbdc1196c4a4478d54e2c4a7f','create_evaluation',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"create_evaluation","target":{},"results":[{"kind":"evaluation","id":"EVL-0663fbbed615ac1005e1266239861b","identifier":"talks","version":1}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbed7c25a5c501620f14adeef','2027-01-01 05:52:30.016105','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_unsaved_run',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_unsaved_run","target":{},"results":[{"kind":"run","id":"RUN-0663fbbed79e62c399a75258c1ce52","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbedabe2374e9e30c7942bd26','2027-01-01 05:52:30.211632','KEY-0663fbbdc1196c4a4478d54e2c4a7f','send_test_notice',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"send_test_notice","target":{},"results":[],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbedbd382ac7f425482cffecf','2027-01-01 05:52:30.282638','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_runs',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_runs","target":{"evaluation":"orders"},"results":[{"kind":"run","id":"RUN-0663fbbedbccc9fa1b378d9418e984","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbeddb75eb409f727fdbcec1e','2027-01-01 05:52:30.406510','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_runs',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_runs","target":{"evaluation":"talks"},"results":[{"kind":"run","id":"RUN-0663fbbedd9a80d7d08ccbe18a0aca","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbee34ca8b405637c74202f30','2027-01-01 05:52:30.772415','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_backtest',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_backtest","target":{"agent":"support"},"results":[{"kind":"backtest","id":"BKT-0663fbbee30e21da06fc90b19574e3","identifier":null,"version":null}],"more_results":0,"draft":false}');
INSERT INTO "registry_audit_entries" VALUES('default','EVT-0663fbbee4486d8b087d3929a86270','2027-01-01 05:52:30.836863','KEY-0663fbbdc1196c4a4478d54e2c4a7f','start_analysis',0,'{"actor":"KEY-0663fbbdc1196c4a4478d54e2c4a7f","actor_name":"bootstrap","action":"start_analysis","target":{},"results":[{"kind":"analysis","id":"ANL-0663fbbee433d84ee26e580f3b58c5","identifier":null,"version":null}],"more_results":0,"draft":false}');
CREATE TABLE registry_cases (
	organization TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	id TEXT NOT NULL, 
	named_model TEXT, 
	content TEXT NOT NULL, 
	PRIMARY KEY (evaluation_id, id)
);
INSERT INTO "registry_cases" VALUES('default','EVL-0663fbbdff709451c8da7091b104c8','0c66ec4fc81cc0e1c7cf5e56',NULL,'{"question":"My order?","expected":"Number 7","keywords":[],"tools":[],"method":null,"threshold":null,"conversation":null,"values":{},"metadata":{}}');
CREATE TABLE registry_credentials (
	organization TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	url_digest TEXT NOT NULL, 
	evaluation_id TEXT, 
	sealed_headers TEXT NOT NULL, 
	PRIMARY KEY (owner, url_digest)
);
INSERT INTO "registry_credentials" VALUES('default','AGT-0663fbbdfb651825f4c73a3ea988b2','a241cf16e538f5f46ae31bcd8706329ec8e3500551b0d3ecf0c4ef25b8f5414f',NULL,'gAAAAABrNz8PS1TkqWfJ0brgE1mdw9ejLv8r9ty7p4Qbx0-MzeSB20YCnEaiPwSobkq_5eRnyBfRVyIn84v7wuJY-eR-rEbogg==');
CREATE TABLE registry_dead_letters (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	replay BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_dead_letters" VALUES('','DLT-c8fac1d39add2d14c5cb9f81fbb2db37','internal.deletions','gateway_outbox row 1','Not a valid event: must be a mapping of fields',0,'2027-01-01 05:52:29.672684',X'5B5D');
CREATE TABLE registry_erasure_parts (
	organization TEXT NOT NULL, 
	erasure TEXT NOT NULL, 
	order_id TEXT NOT NULL, 
	service TEXT NOT NULL, 
	done BOOLEAN NOT NULL, 
	PRIMARY KEY (erasure, order_id, service)
);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','aggregator',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','alerting',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','evaluator',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','gateway',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','ingest',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','judge',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','orchestrator',0);
INSERT INTO "registry_erasure_parts" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','EVT-0663fbbee5f64ee17c6cca8ce0222c','registry',0);
CREATE TABLE registry_erasures (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	requested_by TEXT NOT NULL, 
	requested_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_erasures" VALUES('default','ERA-0663fbbe97f06c5b695c0e50d4aab8','thread','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01 05:52:25.833599','2027-01-01 05:52:26.325287');
INSERT INTO "registry_erasures" VALUES('default','ERA-0663fbbee5f5fef753c9d94fe42762','thread','KEY-0663fbbdc1196c4a4478d54e2c4a7f','2027-01-01 05:52:30.946839',NULL);
CREATE TABLE registry_evaluation_versions (
	organization TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	agents TEXT NOT NULL, 
	judge_model TEXT, 
	created_at DATETIME NOT NULL, 
	scenarios TEXT NOT NULL, 
	test_set TEXT, 
	case_ids TEXT, 
	pending TEXT, 
	closed_at DATETIME, 
	PRIMARY KEY (evaluation_id, version)
);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38',1,'["support"]','judge','2027-01-01 05:52:15.811408','[{"title":"Rules","description":null,"values":{},"steps":[{"message":"When is my refund?","checks":[{"kind":"contains","name":null,"required":true,"expected":"14 days"},{"kind":"not_contains","name":null,"required":true,"expected":"never"},{"kind":"no_pattern","name":null,"required":true,"pattern":"\\d{9}","max_match":9},{"kind":"equals","name":null,"required":true,"expected":"A refund takes 14 days.","trim":true},{"kind":"near_match","name":null,"required":true,"expected":"A refund takes 14 days","threshold":0.8},{"kind":"response_time","name":null,"required":true,"max_ms":60000},{"kind":"uses_tool","name":null,"required":true,"expected":"lookup"},{"kind":"found_by_search","name":null,"required":false,"expected":"lookup"},{"kind":"keywords","name":null,"required":true,"keywords":["refund"],"match":"any"},{"kind":"matches_pattern","name":null,"required":true,"pattern":"\\d+"},{"kind":"tool_use","name":null,"required":true,"tools":["lookup"],"order":"any","forbidden":["pay"]}]}],"simulate":null,"checks":[],"tool_results":{},"id":"SCN-0663fbbdfe03b645064312ef1a44dd"},{"title":"Judges","description":null,"values":{},"steps":[{"message":"How long?","checks":[{"kind":"polite_tone","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":null},{"kind":"no_hallucination","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":null},{"kind":"general_quality","name":null,"required":true,"judge_model":null},{"kind":"final_response_quality","name":null,"required":true,"judge_model":null,"threshold":1.0},{"kind":"tool_use_quality","name":null,"required":true,"judge_model":null,"threshold":1.0},{"kind":"safety","name":null,"required":true,"judge_model":null,"threshold":0.7},{"kind":"llm_judge","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":"It names the days."},{"kind":"format","name":null,"required":true,"judge_model":null,"threshold":0.7,"expected":"It names the days."},{"kind":"compare_meaning","name":null,"required":true,"judge_model":null,"threshold":0.5,"expected":"It names the days."},{"kind":"custom_labels","name":"mood","required":true,"judge_model":null,"instructions":"Pick.","labels":[{"name":"good","description":"Good","passes":true},{"name":"bad","description":"Bad","passes":false}]},{"kind":"hallucination","name":null,"required":true,"judge_model":null,"threshold":1.0}]}],"simulate":null,"checks":[{"kind":"task_success","name":null,"required":true,"judge_model":null,"threshold":1.0}],"tool_results":{},"id":"SCN-0663fbbdfedcf3b8dbfc0866cd5b27"},{"title":"Blocked","description":null,"values":{},"steps":[{"message":"Which account?","checks":[{"kind":"contains","name":null,"required":true,"expected":"account"}]}],"simulate":null,"checks":[],"tool_results":{},"id":"SCN-0663fbbdfeff5ae8e0ed27ffef8113"},{"title":"Service","description":null,"values":{},"steps":[{"message":"Is it late?","checks":[{"kind":"http","name":null,"required":true,"url":"http://127.0.0.1:36731/check?key=t0ken4address"}]}],"simulate":null,"checks":[],"tool_results":{},"id":"SCN-0663fbbdfeff7b258eff2f1e3e35e8"}]',NULL,'[]',NULL,NULL);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbdff709451c8da7091b104c8',1,'["orders"]','judge','2027-01-01 05:52:15.877829','[]','{"methods":[{"kind":"general_quality","name":null,"required":true,"judge_model":null}],"values":{},"case_count":1}','["0c66ec4fc81cc0e1c7cf5e56"]',NULL,NULL);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38',2,'["support"]','judge','2027-01-01 05:52:17.359187','[{"title":"Drafted","description":null,"values":{},"steps":[{"message":"Why?","checks":[{"kind":"contains","name":null,"required":true,"expected":"14"}]}],"simulate":null,"checks":[],"tool_results":{},"id":"SCN-0663fbbe1674027c63143ae1e66f1c"}]',NULL,'[]','{"based_on":1,"author":"PER-0663fbbde2912a03c9e3923bebbffa","headers":{},"endpoint_headers":null,"description":null,"description_before":null}',NULL);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbe816c719c3111d39dfb686c',1,'["support"]',NULL,'2027-01-01 05:52:24.358679','[]',NULL,'[]',NULL,NULL);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbe816c719c3111d39dfb686c',2,'["support"]',NULL,'2027-01-01 05:52:24.690824','[{"title":"When?","description":null,"values":{},"steps":[{"message":"When?","checks":[]}],"simulate":null,"checks":[],"tool_results":{},"id":"SCN-0663fbbe867e12045b5d6f2cc53c8c"}]',NULL,'[]','{"based_on":1,"author":"PER-0663fbbde2912a03c9e3923bebbffa","headers":{},"endpoint_headers":null,"description":null,"description_before":null}',NULL);
INSERT INTO "registry_evaluation_versions" VALUES('default','EVL-0663fbbed615ac1005e1266239861b',1,'["orders"]','judge','2027-01-01 05:52:29.907250','[{"title":"Simulated","description":null,"values":{},"steps":[],"simulate":{"goal":"Ask.","persona":"A bit rude.","max_turns":1,"model":null},"checks":[{"kind":"contains","name":null,"required":true,"expected":"555"}],"tool_results":{},"id":"SCN-0663fbbed6175370f229619dd44c44"}]',NULL,'[]',NULL,NULL);
CREATE TABLE registry_evaluations (
	organization TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	identifier TEXT NOT NULL, 
	description TEXT, 
	min_score FLOAT, 
	version INTEGER NOT NULL, 
	run_as TEXT, 
	last_draft INTEGER, 
	PRIMARY KEY (evaluation_id)
);
INSERT INTO "registry_evaluations" VALUES('default','EVL-0663fbbdfe0010ca53680280a87d38','refunds',NULL,NULL,1,NULL,2);
INSERT INTO "registry_evaluations" VALUES('default','EVL-0663fbbdff709451c8da7091b104c8','orders',NULL,NULL,1,NULL,NULL);
INSERT INTO "registry_evaluations" VALUES('default','EVL-0663fbbe816c719c3111d39dfb686c','saved',NULL,NULL,1,'KEY-0663fbbe1c6fbde15839ac8ba29e96',2);
INSERT INTO "registry_evaluations" VALUES('default','EVL-0663fbbed615ac1005e1266239861b','talks',NULL,NULL,1,NULL,NULL);
CREATE TABLE registry_guesses (
	organization TEXT NOT NULL, 
	account TEXT NOT NULL, 
	tries INTEGER NOT NULL, 
	since DATETIME NOT NULL, 
	PRIMARY KEY (account)
);
INSERT INTO "registry_guesses" VALUES('default','1fac2bbd8b570f3f12886a0c10bbca55aed522a3e95491227c34e6dcc20723e8',1,'2027-01-01 05:52:16.469563');
CREATE TABLE registry_identity_providers (
	organization TEXT NOT NULL, 
	provider TEXT NOT NULL, 
	sealed_secret TEXT, 
	PRIMARY KEY (organization)
);
INSERT INTO "registry_identity_providers" VALUES('default','{"issuer":"https://login.example.com","client_id":"runjury","has_client_secret":true,"redirect_uris":[],"viewer_domains":[],"assume_verified":false}','gAAAAABrNz8QMBLGgVsZTj9nGDR6nTVO97KCyIm152juCVnwgczqLsqH93Z6gtcnyNFdSgQkM_a9ZwDSTQcGHe15dezVojs7_S_vQ27jwdmeDZcPMp72dfs=');
CREATE TABLE registry_keys (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	scopes TEXT NOT NULL, 
	agents TEXT, 
	rate_limit INTEGER, 
	monthly_limit TEXT, 
	draws_on TEXT, 
	built_in TEXT, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	revoked_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_keys" VALUES('default','KEY-0663fbbdc0c67ba9b545e28061f4b3','turns from Kafka','b1fa83962dbbe8c07583b309dccb2d856fe06b8c881a8956ccd0ca2a3273b371','["publish"]',NULL,NULL,NULL,NULL,'ingest','2027-01-01 05:52:11.732655',NULL,NULL);
INSERT INTO "registry_keys" VALUES('default','KEY-0663fbbdc1196c4a4478d54e2c4a7f','bootstrap','c274f758c1b536ad781629fd2361c7aa9508cc5211bb9c37840c76657de24942','["turns","publish","read","manage"]',NULL,NULL,NULL,NULL,NULL,'2027-01-01 05:52:11.753887',NULL,NULL);
INSERT INTO "registry_keys" VALUES('default','KEY-0663fbbe1c6fbde15839ac8ba29e96','test','9ffa585f252afa194475797f4c4d2ac9383cc001570526431bf628a0b082d60b','["turns","read"]',NULL,NULL,'{"turns":100,"tokens":null,"cost":null}',NULL,NULL,'2027-01-01 05:52:17.739730',NULL,NULL);
CREATE TABLE registry_models (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	identifier TEXT NOT NULL, 
	content TEXT NOT NULL, 
	sealed_api_key TEXT, 
	sealed_headers TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_models" VALUES('default','MOD-0663fbbdf8b48a71f3343d09b3205e','main','{"identifier":"main","base_url":"http://127.0.0.1:36731/model/t0ken4address/v1","name":"mock","parameters":{},"timeout_ms":120000,"max_concurrency":null,"requests_per_minute":null,"input_price":null,"output_price":null,"router":false,"id":"MOD-0663fbbdf8b48a71f3343d09b3205e","has_api_key":true,"header_names":[],"created_at":"2027-01-01T05:52:15.405292Z"}','gAAAAABrNz8PEoCoBUokeOd4kCXAGPsABng7_CrmJqURpZVPhPrthR82srqiiNKOlM5G0RW_U_kK36mN6ZfCHPW-b4dxdg9aDi31bPESATMBgJ0vJeBee8s=',NULL);
INSERT INTO "registry_models" VALUES('default','MOD-0663fbbdf908437e69b9f372c80a73','judge','{"identifier":"judge","base_url":"http://127.0.0.1:36731/judge/t0ken4address/v1","name":"mock-judge","parameters":{},"timeout_ms":120000,"max_concurrency":null,"requests_per_minute":null,"input_price":null,"output_price":null,"router":false,"id":"MOD-0663fbbdf908437e69b9f372c80a73","has_api_key":false,"header_names":[],"created_at":"2027-01-01T05:52:15.419488Z"}',NULL,NULL);
CREATE TABLE registry_organizations (
	organization TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	parent TEXT, 
	ceiling TEXT, 
	topics_made_at DATETIME, 
	PRIMARY KEY (organization)
);
INSERT INTO "registry_organizations" VALUES('default','{"default_judge":null,"publish_outcomes":false,"retention_days":36500}','2027-01-01 05:52:11.728241',NULL,NULL,NULL);
CREATE TABLE registry_outbox (
	organization TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	payload BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_outbox" VALUES('default',1,'internal.audit','EVT-0663fbbee60f3833301e3b94045cf8',453,'2027-01-01 05:52:30.953304',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E616374696F6E2E617564697465642E7631222C22736F75726365223A227265676973747279222C226964223A224556542D303636336662626565363066333833333330316533623934303435636638222C2274696D65223A22323032372D30312D30315430353A35323A33302E3935333239345A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226163746F72223A224B45592D303636336662626463313139366334613434373864353465326334613766222C226163746F725F6E616D65223A22626F6F747374726170222C22616374696F6E223A226372656174655F65726173757265222C22746172676574223A7B7D2C22726573756C7473223A5B7B226B696E64223A2265726173757265222C226964223A224552412D303636336662626565356635666566373533633964393466653432373632222C226964656E746966696572223A6E756C6C2C2276657273696F6E223A6E756C6C7D5D2C226D6F72655F726573756C7473223A302C226472616674223A66616C73657D7D');
INSERT INTO "registry_outbox" VALUES('default',2,'internal.deletions','EVT-0663fbbee5f64ee17c6cca8ce0222c',371,'2027-01-01 05:52:30.947594',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E6F7264657265642E7631222C22736F75726365223A227265676973747279222C226964223A224556542D303636336662626565356636346565313763366363613863653032323263222C2274696D65223A22323032372D30312D30315430353A35323A33302E3934363930305A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B226B696E64223A22746872656164222C226964223A22612D7468726561642D6265696E672D657261736564222C226265666F7265223A22323032372D30312D30315430353A35323A33302E3934363833395A222C2274687265616473223A5B5D2C226F665F615F72756E223A66616C73652C2265726173757265223A224552412D303636336662626565356635666566373533633964393466653432373632227D7D');
INSERT INTO "registry_outbox" VALUES('default',3,'internal.erasures','EVT-0663fbbe99921109012fbb65adf33a',340,'2027-01-01 05:52:25.940517',X'7B227370656376657273696F6E223A22312E30222C2274797065223A2272756E6A7572792E64656C6574696F6E2E636172726965645F6F75742E7631222C22736F75726365223A227265676973747279222C226964223A224556542D303636336662626539393932313130393031326662623635616466333361222C2274696D65223A22323032372D30312D30315430353A35323A32352E3934303531315A222C226F7267616E697A6174696F6E223A2264656661756C74222C227472616365706172656E74223A6E756C6C2C2264617461223A7B2265726173757265223A224552412D303636336662626539376630366335623639356330653530643461616238222C226F72646572223A224556542D303636336662626539376633613461653334356634313135316638656666222C2273657276696365223A227265676973747279222C2266757274686572223A5B5D7D7D');
CREATE TABLE registry_people (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	email TEXT NOT NULL, 
	role TEXT NOT NULL, 
	password_hash TEXT, 
	subject TEXT, 
	created_at DATETIME NOT NULL, 
	signed_in_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_people" VALUES('default','PER-0663fbbde2912a03c9e3923bebbffa','admin@example.com','admin','$argon2id$v=19$m=19456,t=2,p=1$+Q/VxBToKU1FFdfESHi/tQ$6jhzNeTFxgAxen3TOOxGQMF/FKyrKLHZe0vBbGTCy1g',NULL,'2027-01-01 05:52:13.947209','2027-01-01 05:52:27.497820');
INSERT INTO "registry_people" VALUES('default','PER-0663fbbe08640122f00000f35d5e59','viewer@example.com','viewer','$argon2id$v=19$m=19456,t=2,p=1$b50brU/2U3D2bPaKKrW4AQ$oC3qZM5lbQ/mZRTwbUnkY6OXibC97/WYpFcg9kfzrwg',NULL,'2027-01-01 05:52:16.426016',NULL);
CREATE TABLE registry_replies (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	evaluation_id TEXT, 
	created_at DATETIME NOT NULL, 
	reply TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_replies" VALUES('default','6c918382efadcaed73621a09ab46ba8121a0f31be62a28fdb1c69e6db2f0fe8d','27e3d54648455dd8af62955b085fd3dece3be6c350cb8e0129b66955ab2625de',NULL,'2027-01-01 05:52:25.861390','gAAAAABrNz8ZZimKKqD5zu2r5xnqx5xDrlFgXeVfyUrvm8y2duoZqHiYzQD2-lZhR7kgqVNHa0PubgMbs0IkpVJciIrvU_zyATsZyz1nInbQ0dkAqfH2TH6BDWIqDix27_ojSxOfbs2m5-g9C_W006Q_MxX1Va42ErZ4GebkZsKdwS9ZX9-yUvYXspODSlVo_1ghJNnAE4cqRD3l4HOMqa6w1qs8Um01PZTNTiGmWp93D-fbn9rt0D8hX_uVNM2lVdsa_tul-Wumf6arbZxvJ5qr2vPF4RMQb2cV9gPQW0IL3QmxQiAshDievZH2FBJkB5Q2V0EGNUdjlm3bqPZXv1AjpJ1jh3r9X3ZJUbsuI-xjDvuwystA5nFD-djrwM19MADwYE6FBctkXbqwHgQW_YtU1a-t2_0geFgqDJYAq7ehSMT_xvVItnuL29JzQJRMVrT5tnh5SI9ioECvOcLupXAMaEEVed1Rxg==');
CREATE TABLE registry_saved_scenarios (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	evaluation_id TEXT NOT NULL, 
	scenario TEXT NOT NULL, 
	messages_digest TEXT NOT NULL, 
	saved_from TEXT NOT NULL, 
	thread_digest TEXT NOT NULL, 
	user_digest TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_saved_scenarios" VALUES('default','15a01f907e7b2b19f8742f012c1de3fd69a5b75a6ac6147f84d8c5df22e3cadf','EVL-0663fbbe816c719c3111d39dfb686c','SCN-0663fbbe867e12045b5d6f2cc53c8c','fee1e060a32dfaf1b1eb5826ebe0ed40c05f195970c956bff5f30fa98c58a1f8','{"thread":"TRN-0663fbbe7545080c1c6501dac4c116","user":null,"time":"2027-01-01T05:52:23.580651Z"}','e4797026933ade271c2b173e4f62bae6fb8c335416afa54e188c0009dc04730b',NULL);
CREATE TABLE registry_tokens (
	organization TEXT NOT NULL, 
	id TEXT NOT NULL, 
	person TEXT NOT NULL, 
	name TEXT, 
	token_hash TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "registry_tokens" VALUES('default','TOK-0663fbbe04ea3b6e82ee92ee00c363','PER-0663fbbde2912a03c9e3923bebbffa',NULL,'b5bc0fa991980682e918b908aaf595e9f22cb8bdc8927b9b3d6ebb6c81041d70','2027-01-01 05:52:16.198208','2027-01-01 17:52:16.198186');
INSERT INTO "registry_tokens" VALUES('default','TOK-0663fbbeb153b9e4a6ee5e8576b254','PER-0663fbbde2912a03c9e3923bebbffa',NULL,'11aec643bf801971000067c2bfedf5fe7d27630472752b38866352100761aa4a','2027-01-01 05:52:27.497406','2027-01-01 17:52:27.497384');
CREATE TABLE registry_tombstones (
	organization TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "registry_tombstones" VALUES('default','dated-e04f7c153d3c53af5588d8c079754a1db37b9d914a0ea8e84ca748713f155765','2027-01-01 05:52:25.833599');
INSERT INTO "registry_tombstones" VALUES('default','a0c27b2991f5f6f458a5301c39e39ccbaa1f20a7d50a9d8f919b2462f31cbdd9','2027-01-01 05:52:25.940366');
CREATE INDEX gateway_dead_letters_by_created_at ON gateway_dead_letters (created_at);
CREATE INDEX gateway_tombstones_by_created_at ON gateway_tombstones (created_at);
CREATE INDEX gateway_refusals_by_created_at ON gateway_refusals (created_at);
CREATE INDEX registry_dead_letters_by_created_at ON registry_dead_letters (created_at);
CREATE INDEX registry_tombstones_by_created_at ON registry_tombstones (created_at);
CREATE INDEX registry_replies_by_evaluation_id ON registry_replies (evaluation_id);
CREATE INDEX registry_replies_by_created_at ON registry_replies (created_at);
CREATE INDEX registry_organizations_by_parent ON registry_organizations (parent);
CREATE UNIQUE INDEX registry_people_by_organization_email ON registry_people (organization, email);
CREATE UNIQUE INDEX registry_tokens_by_token_hash ON registry_tokens (token_hash);
CREATE INDEX registry_tokens_by_person ON registry_tokens (person);
CREATE INDEX registry_tokens_by_expires_at ON registry_tokens (expires_at);
CREATE INDEX registry_guesses_by_since ON registry_guesses (since);
CREATE INDEX registry_audit_entries_by_time ON registry_audit_entries (time);
CREATE INDEX registry_audit_entries_by_organization_time_id ON registry_audit_entries (organization, time, id);
CREATE INDEX registry_audit_entries_by_organization_actor_time ON registry_audit_entries (organization, actor, time);
CREATE INDEX registry_erasures_by_organization_id ON registry_erasures (organization, id);
CREATE INDEX registry_keys_by_organization_id ON registry_keys (organization, id);
CREATE UNIQUE INDEX registry_keys_by_token_hash ON registry_keys (token_hash);
CREATE INDEX registry_allowances_by_renewed_at ON registry_allowances (renewed_at);
CREATE UNIQUE INDEX registry_models_by_organization_identifier ON registry_models (organization, identifier);
CREATE UNIQUE INDEX registry_agents_by_organization_identifier ON registry_agents (organization, identifier);
CREATE INDEX registry_agent_versions_by_closed_at ON registry_agent_versions (closed_at);
CREATE UNIQUE INDEX registry_evaluations_by_organization_identifier ON registry_evaluations (organization, identifier);
CREATE INDEX registry_evaluation_versions_by_closed_at ON registry_evaluation_versions (closed_at);
CREATE INDEX registry_saved_scenarios_by_evaluation_id ON registry_saved_scenarios (evaluation_id);
CREATE INDEX registry_saved_scenarios_by_user_digest ON registry_saved_scenarios (user_digest);
CREATE INDEX registry_saved_scenarios_by_thread_digest ON registry_saved_scenarios (thread_digest);
CREATE INDEX registry_credentials_by_evaluation_id ON registry_credentials (evaluation_id);
CREATE INDEX orchestrator_dead_letters_by_created_at ON orchestrator_dead_letters (created_at);
CREATE INDEX orchestrator_tombstones_by_created_at ON orchestrator_tombstones (created_at);
CREATE INDEX orchestrator_runs_by_evaluation_id_run_id ON orchestrator_runs (evaluation_id, run_id);
CREATE INDEX orchestrator_runs_by_organization_run_id ON orchestrator_runs (organization, run_id);
CREATE INDEX orchestrator_runs_by_schedule_run_id ON orchestrator_runs (schedule, run_id) WHERE schedule IS NOT NULL;
CREATE INDEX orchestrator_casts_by_evaluation_id ON orchestrator_casts (evaluation_id);
CREATE INDEX orchestrator_scenarios_by_evaluation_id ON orchestrator_scenarios (evaluation_id);
CREATE INDEX orchestrator_steps_by_turn_id ON orchestrator_steps (turn_id);
CREATE INDEX orchestrator_steps_by_evaluation_id ON orchestrator_steps (evaluation_id);
CREATE INDEX orchestrator_steps_by_waiting_since ON orchestrator_steps (waiting_since) WHERE waiting_since IS NOT NULL;
CREATE INDEX orchestrator_steps_by_thread ON orchestrator_steps (thread);
CREATE INDEX orchestrator_answers_by_evaluation_id ON orchestrator_answers (evaluation_id);
CREATE INDEX orchestrator_utterances_by_evaluation_id ON orchestrator_utterances (evaluation_id);
CREATE INDEX orchestrator_sources_by_evaluation_id ON orchestrator_sources (evaluation_id);
CREATE INDEX orchestrator_sources_by_thread ON orchestrator_sources (thread);
CREATE INDEX orchestrator_sources_by_user_id ON orchestrator_sources (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX orchestrator_backtests_by_organization_id ON orchestrator_backtests (organization, id);
CREATE INDEX orchestrator_jobs_by_finished_at ON orchestrator_jobs (finished_at);
CREATE INDEX orchestrator_jobs_by_run_id ON orchestrator_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX orchestrator_jobs_by_organization_lane_ready_at_id ON orchestrator_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX orchestrator_jobs_by_evaluation_id ON orchestrator_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX orchestrator_backtest_jobs_by_run_id ON orchestrator_backtest_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX orchestrator_backtest_jobs_by_evaluation_id ON orchestrator_backtest_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX orchestrator_backtest_jobs_by_organization_lane_ready_at_id ON orchestrator_backtest_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX orchestrator_backtest_jobs_by_finished_at ON orchestrator_backtest_jobs (finished_at);
CREATE INDEX orchestrator_replies_by_created_at ON orchestrator_replies (created_at);
CREATE INDEX orchestrator_replies_by_evaluation_id ON orchestrator_replies (evaluation_id);
CREATE INDEX orchestrator_schedules_by_due_at ON orchestrator_schedules (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX orchestrator_schedules_by_organization_id ON orchestrator_schedules (organization, id);
CREATE INDEX orchestrator_schedules_by_evaluation_id ON orchestrator_schedules (evaluation_id);
CREATE INDEX ingest_dead_letters_by_created_at ON ingest_dead_letters (created_at);
CREATE INDEX ingest_tombstones_by_created_at ON ingest_tombstones (created_at);
CREATE INDEX ingest_seen_by_created_at ON ingest_seen (created_at);
CREATE INDEX ingest_rejected_by_organization_rejected_at_id ON ingest_rejected (organization, rejected_at, id);
CREATE INDEX ingest_rejected_by_rejected_at ON ingest_rejected (rejected_at);
CREATE INDEX ingest_traces_by_closed_at ON ingest_traces (closed_at);
CREATE INDEX ingest_traces_by_due_at ON ingest_traces (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX evaluator_dead_letters_by_created_at ON evaluator_dead_letters (created_at);
CREATE INDEX evaluator_tombstones_by_created_at ON evaluator_tombstones (created_at);
CREATE INDEX judge_dead_letters_by_created_at ON judge_dead_letters (created_at);
CREATE INDEX judge_tombstones_by_created_at ON judge_tombstones (created_at);
CREATE INDEX judge_jobs_by_run_id ON judge_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX judge_jobs_by_finished_at ON judge_jobs (finished_at);
CREATE INDEX judge_jobs_by_evaluation_id ON judge_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX judge_jobs_by_organization_lane_ready_at_id ON judge_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX judge_replies_by_created_at ON judge_replies (created_at);
CREATE INDEX judge_replies_by_evaluation_id ON judge_replies (evaluation_id);
CREATE INDEX judge_analyses_by_run_id ON judge_analyses (run_id);
CREATE INDEX judge_analyses_by_organization_id ON judge_analyses (organization, id);
CREATE INDEX judge_analyses_by_evaluation_id ON judge_analyses (evaluation_id);
CREATE INDEX judge_analysis_jobs_by_run_id ON judge_analysis_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX judge_analysis_jobs_by_finished_at ON judge_analysis_jobs (finished_at);
CREATE INDEX judge_analysis_jobs_by_evaluation_id ON judge_analysis_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX judge_analysis_jobs_by_organization_lane_ready_at_id ON judge_analysis_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX judge_findings_by_question ON judge_findings (question) WHERE question IS NOT NULL;
CREATE INDEX judge_findings_by_evaluation_id ON judge_findings (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX judge_findings_by_analysis_id_cluster_order_member_order ON judge_findings (analysis_id, cluster_order, member_order) WHERE cluster_order IS NOT NULL;
CREATE INDEX judge_findings_by_organization_happened_at ON judge_findings (organization, happened_at) WHERE happened_at IS NOT NULL;
CREATE INDEX judge_findings_by_run_id ON judge_findings (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX judge_analyses_due_by_created_at ON judge_analyses_due (created_at);
CREATE INDEX judge_rubrics_by_run_id ON judge_rubrics (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX judge_rubrics_by_organization_happened_at ON judge_rubrics (organization, happened_at) WHERE happened_at IS NOT NULL;
CREATE INDEX aggregator_dead_letters_by_created_at ON aggregator_dead_letters (created_at);
CREATE INDEX aggregator_tombstones_by_created_at ON aggregator_tombstones (created_at);
CREATE INDEX aggregator_jobs_by_evaluation_id ON aggregator_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX aggregator_jobs_by_organization_lane_ready_at_id ON aggregator_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX aggregator_jobs_by_finished_at ON aggregator_jobs (finished_at);
CREATE INDEX aggregator_jobs_by_run_id ON aggregator_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX aggregator_usage_by_organization_day ON aggregator_usage (organization, day);
CREATE INDEX aggregator_billed_by_created_at ON aggregator_billed (created_at);
CREATE INDEX aggregator_turns_by_organization_user_id_time_id ON aggregator_turns (organization, user_id, time, id) WHERE user_id IS NOT NULL;
CREATE INDEX aggregator_turns_by_organization_time_id_origin ON aggregator_turns (organization, time, id, origin);
CREATE INDEX aggregator_turns_by_organization_agent_time_id_origin ON aggregator_turns (organization, agent, time, id, origin);
CREATE INDEX aggregator_turns_by_organization_thread_time_id ON aggregator_turns (organization, thread, time, id);
CREATE INDEX aggregator_turns_by_evaluation_id ON aggregator_turns (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX aggregator_turns_by_run_id ON aggregator_turns (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX aggregator_turns_by_organization_ending_time_id ON aggregator_turns (organization, ending, time, id) WHERE ending IS NOT NULL;
CREATE INDEX aggregator_outcomes_by_evaluation_id ON aggregator_outcomes (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX aggregator_outcomes_by_organization_user_id ON aggregator_outcomes (organization, user_id) WHERE user_id IS NOT NULL;
CREATE INDEX aggregator_outcomes_by_organization_thread ON aggregator_outcomes (organization, thread);
CREATE INDEX aggregator_outcomes_by_organization_happened_at ON aggregator_outcomes (organization, happened_at);
CREATE INDEX aggregator_outcomes_by_run_id ON aggregator_outcomes (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX aggregator_outcomes_as_listed ON aggregator_outcomes (organization, time, turn_id, name, status, agent, origin);
CREATE INDEX aggregator_failures_by_organization_agent_time_turn_id ON aggregator_failures (organization, agent, time, turn_id);
CREATE INDEX aggregator_judgements_by_organization_user_id ON aggregator_judgements (organization, user_id) WHERE user_id IS NOT NULL;
CREATE INDEX aggregator_judgements_by_organization_labelled_at_id ON aggregator_judgements (organization, labelled_at, id) WHERE labelled_at IS NOT NULL;
CREATE INDEX aggregator_judgements_by_evaluation_id ON aggregator_judgements (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX aggregator_judgements_by_organization_thread ON aggregator_judgements (organization, thread);
CREATE INDEX aggregator_judgements_by_run_id ON aggregator_judgements (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX aggregator_judgements_by_step ON aggregator_judgements (step) WHERE step IS NOT NULL;
CREATE INDEX aggregator_judgements_by_organization_happened_at ON aggregator_judgements (organization, happened_at);
CREATE INDEX aggregator_examples_by_evaluation_id ON aggregator_examples (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX aggregator_examples_by_run_id ON aggregator_examples (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX aggregator_examples_by_organization ON aggregator_examples (organization);
CREATE INDEX aggregator_check_counts_by_start ON aggregator_check_counts (start);
CREATE INDEX aggregator_turn_counts_by_start ON aggregator_turn_counts (start);
CREATE INDEX alerting_dead_letters_by_created_at ON alerting_dead_letters (created_at);
CREATE INDEX alerting_tombstones_by_created_at ON alerting_tombstones (created_at);
CREATE INDEX alerting_jobs_by_evaluation_id ON alerting_jobs (evaluation_id) WHERE evaluation_id IS NOT NULL;
CREATE INDEX alerting_jobs_by_run_id ON alerting_jobs (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX alerting_jobs_by_organization_lane_ready_at_id ON alerting_jobs (organization, lane, ready_at, id) WHERE ready_at IS NOT NULL;
CREATE INDEX alerting_jobs_by_finished_at ON alerting_jobs (finished_at);
CREATE INDEX alerting_replies_by_created_at ON alerting_replies (created_at);
CREATE INDEX alerting_replies_by_evaluation_id ON alerting_replies (evaluation_id);
CREATE INDEX alerting_told_by_listed_at ON alerting_told (listed_at);
CREATE INDEX alerting_deliveries_by_created_at ON alerting_deliveries (created_at);
CREATE INDEX alerting_deliveries_by_organization_id ON alerting_deliveries (organization, id);
CREATE INDEX alerting_alerts_by_created_at ON alerting_alerts (created_at);
CREATE INDEX alerting_alerts_by_organization_created_at_id ON alerting_alerts (organization, created_at, id);
COMMIT;
