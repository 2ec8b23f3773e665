"""Each fault waits until it can see work in flight, strikes, and says what it saw."""

import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from confluent_kafka import KafkaException

from tests.faults.backlog import Backlog
from tests.faults.drill.ledger import CHECKS
from tests.faults.drill.traps import PATIENCE, trap_for, trap_for_an_evaluator
from tests.support.api import eventually

OPS = "ops@example.com"


class Faults:
    """An outage lasts until its effect has been seen, and at least `outage_seconds`."""

    def __init__(self, drill, outage_seconds):
        self._drill, self._cluster, self._outage_seconds = drill, drill.cluster, outage_seconds
        self._leaders_struck = 0

    def kill_gateway(self):
        return self._kill_in_a_call("gateway", self._drill.agent)

    def kill_gateway_late(self):
        """A consumer takes two copies in one batch for one. These are sure to come apart."""
        with trap_for(self._cluster, *self._cluster.replicas["gateway"]) as caught:
            replica = caught()
            readers = ("evaluator.internal.ungraded", "aggregator.internal.graded", "aggregator.internal.outcomes")
            self._drill.backlog.wait_until_read(*readers)
            self._kill(replica)
        self._cluster.start(replica)
        return "It had sent turns that were counted already, and still in its outbox"

    def kill_orchestrator(self):
        return self._kill_in_a_call("orchestrator", self._drill.agent)

    def kill_judge(self):
        return self._kill_in_a_call("judge", self._drill.judge)

    def kill_registry(self):
        return self._kill_at_a_commit("registry", "an audit entry")

    def kill_ingest(self):
        return self._kill_at_a_commit("ingest", "published turns")

    def kill_aggregator(self):
        return self._kill_at_a_commit("aggregator", "turns and their counts")

    def kill_alerting(self):
        return self._kill_at_a_commit("alerting", "a notice", alert=True)

    def kill_evaluator(self):
        with trap_for_an_evaluator(self._cluster) as caught:
            self._kill(replica := caught())
        self._cluster.start(replica)
        return "It had a batch of turns in hand"

    def kill_console(self):
        balancer, port = self._cluster.balancers["console"], self._cluster.ports["console"]
        self._cluster.send("console", signal.SIGSTOP)
        eventually(lambda: balancer.accepted[port] > balancer.ended[port], PATIENCE)
        self._kill("console")
        self._await_more(lambda: self._drill.load.pages)
        self._cluster.start("console")
        return "A page was asked of it. The other replica went on with the session"

    def pause_orchestrator(self):
        return self._pause_in_a_call("orchestrator", self._drill.agent)

    def pause_judge(self):
        return self._pause_in_a_call("judge", self._drill.judge)

    def pause_aggregator(self):
        def members():
            with suppress(KafkaException):
                return self._drill.backlog.members("aggregator.internal.graded")
            return None

        eventually(lambda: members() == 2, PATIENCE)
        with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
            self._cluster.send(replica := caught(), signal.SIGSTOP)
        with self._paused("aggregator", replica):
            eventually(lambda: members() == 1, PATIENCE)
        return "It was committing turns, and woke after Kafka had put it out of its group"

    def crash_postgresql(self):
        # Otherwise a new gateway might not know the key and the agent yet, which the guarantee leaves out.
        self._guarded_turns(8)
        with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
            caught()
            self._drill.postgres.crash()
        with self._outage(self._drill.postgres.start):
            self._guarded_turns(4)
        return "A commit of turns was under way. Guarded turns were answered meanwhile"

    def crash_kafka(self):
        with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
            caught()
            self._drill.kafka.crash()
        with self._outage(self._drill.kafka.start):
            self._guarded_turns(4)
            unsent = eventually(self._drill.backlog.unsent)
        # Our own client may never again hear from a group's coordinator that it has seen crash.
        self._drill.backlog = Backlog(self._cluster)
        return f"A batch was handled and its offset not committed. {unsent} events waited in outboxes"

    def lose_the_leader(self):
        return self._without_the_leader(self._drill.kafka.lost)

    def cut_off_the_leader(self):
        return self._without_the_leader(self._drill.kafka.cut_off)

    def freeze_the_leader(self):
        return self._without_the_leader(self._drill.kafka.frozen)

    def promote_the_standby(self):
        postgres = self._drill.postgres
        waiting = "SELECT application_name FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        self._guarded_turns(8)
        with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
            replica = caught()
            postgres.stop_replicating()
        try:
            eventually(lambda: (replica,) in self._cluster.sql(waiting), PATIENCE)
            commits = len(self._cluster.sql(waiting))
            postgres.crash()
            with self._outage():
                self._guarded_turns(4)
        finally:
            postgres.promote()
            postgres.add_standby()
        return f"{commits} commits had not reached it. Guarded turns were answered meanwhile"

    def crash_the_pooler(self):
        pooler = self._drill.postgres.pooler
        self._guarded_turns(8)
        with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
            caught()
            pooler.crash()
        with self._outage(pooler.start):
            self._guarded_turns(4)
        return "A commit of turns went through unheard. Guarded turns were answered meanwhile"

    def fail_the_judge_model(self):
        judge = self._drill.judge
        judge.failing = True
        with self._outage():
            self._await_more(lambda: len(judge.refused_for_good), 5)
        judge.failing = False
        return f"It has refused {len(judge.refused_once)} turns once, and {len(judge.refused_for_good)} every time"

    def fail_the_mail_server(self):
        def deliveries():
            return self._cluster.api.items("/v1/notifications/deliveries")

        relay = self._drill.mail_relay
        eventually(lambda: {one["status"] for one in deliveries()} == {"sent"}, PATIENCE)
        ports, relay.ports = relay.ports, []
        self._drill.load.set_off_an_alert()
        eventually(lambda: any(one["error"] and one["status"] == "pending" for one in deliveries()), PATIENCE)
        self._drill.mailbox.refusals[OPS] = 1
        relay.ports = ports
        return "It hung up on a notice, and then refused it with 450"

    def await_new_turns_judged(self, count=8):
        """So many guarded ones, and as many published. Eight of each are likely to need every partition."""
        by_agent = self._drill.ledger.by_agent
        firsts = {agent: len(by_agent[agent]) for agent in ("guarded", "http")}
        for agent, first in firsts.items():
            for sent in eventually(partial(_acknowledged, by_agent[agent], first, count), PATIENCE):
                eventually(partial(self._is_judged, sent), PATIENCE)

    def _without_the_leader(self, fault):
        """Of a partition of the aggregator's turns. It leads a share of the other partitions and groups too."""
        leaders = eventually(Backlog(self._cluster).leaders_if_in_sync, PATIENCE)
        self._leaders_struck += 1
        node = leaders[self._leaders_struck % len(leaders)]
        [broker] = [one for one in self._drill.kafka.brokers if one.node == node]
        with ExitStack() as stack:
            with trap_for(self._cluster, *self._cluster.replicas["aggregator"]) as caught:
                caught()
                stack.enter_context(fault(broker))
            began = time.monotonic()
            with self._outage():
                self.await_new_turns_judged()
                seconds = time.monotonic() - began
        self._drill.backlog = Backlog(self._cluster)
        eventually(self._drill.backlog.leaders_if_in_sync, PATIENCE)
        return f"A batch's offset was not committed. After {seconds:.0f} s new turns were judged without broker {node}"

    def _is_judged(self, sent):
        reply = self._cluster.api.http.get(f"/v1/turns/{sent.id}")
        return reply.is_success and len(reply.json()["outcomes"]) == len(CHECKS[sent.agent])

    def _kill_in_a_call(self, service, model):
        with model.holding_a_call_of(service) as call, trap_for(self._cluster, call.process[0]) as caught:
            self._kill(replica := caught())
        self._cluster.start(replica)
        return "It was waiting for a model, and had sent events that were still in its outbox"

    def _kill_at_a_commit(self, service, what, alert=False):
        with trap_for(self._cluster, *self._cluster.replicas[service]) as caught:
            if alert:
                self._drill.load.set_off_an_alert()
            self._kill(replica := caught())
        self._cluster.start(replica)
        return f"It was committing {what}, and had acknowledged nothing"

    def _kill(self, replica):
        self._drill.ledger.killed.add(self._cluster.process(replica))
        assert self._cluster.kill(replica) == -signal.SIGKILL

    def _pause_in_a_call(self, service, model):
        with model.holding_a_call_of(service) as call:
            self._cluster.send(call.process[0], signal.SIGSTOP)
            with self._paused(service, call.process[0]):
                eventually(lambda: model.was_asked_again(call), PATIENCE)
                call.wrong, call.held = True, False
        return "It was waiting for a model, and woke to a wrong reply after the other replica had taken its job"

    @contextmanager
    def _paused(self, service, replica):
        """It gets no new connections, as after a failed readiness probe."""
        balancer = self._cluster.balancers[service]
        ports, balancer.ports = balancer.ports, [one for one in balancer.ports if one != self._cluster.ports[replica]]
        try:
            yield
        finally:
            self._cluster.send(replica, signal.SIGCONT)
            balancer.ports = ports

    @contextmanager
    def _outage(self, mend=lambda: None):
        end = time.monotonic() + self._outage_seconds
        try:
            yield
            time.sleep(max(0, end - time.monotonic()))
        finally:
            mend()

    def _guarded_turns(self, count):
        self._await_more(lambda: self._drill.ledger.acknowledged("guarded"), count)

    def _await_more(self, counted, more=1):
        wanted = counted() + more
        eventually(lambda: counted() >= wanted, PATIENCE)


def _acknowledged(turns, first, count):
    some = [sent for sent in turns[first:] if sent.acknowledged]
    return len(some) >= count and some[:count]
