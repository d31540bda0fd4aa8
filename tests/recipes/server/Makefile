server: server.js
	install server.js server
