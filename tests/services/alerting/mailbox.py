"""A real SMTP server on loopback."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.deployments import free_ports


class Mailbox:
    """`refusals` says how many more times each address is turned away. `options` are aiosmtpd's."""

    def __init__(self, **options):
        self.mails, self.refusals = [], {}
        [self.port] = free_ports(1)
        self.url = f"smtp://127.0.0.1:{self.port}?from=runjury@example.com"
        named = {"server_hostname": "localhost", "ready_timeout": 30}
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **named, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()

    def to(self, address):
        return [mail for recipients, mail in self.mails if recipients == [address]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals.get(address):
            self.refusals[address] -= 1
            return "450 Try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"
