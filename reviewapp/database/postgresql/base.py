"""Django's PostgreSQL backend, whose pool gets over a restart of the server without a pause."""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own check sleeps 1, 2, 4 and 8 seconds between one dead connection and the
        next, so a request would time out while the server was well."""
        for _dead in range(self.pool.max_size if self.pool else 0):
            connection = super().get_new_connection(conn_params)
            try:
                self.pool.check_connection(connection)
            except self.Database.Error:
                connection.close()
                self.pool.putconn(connection)
            else:
                return connection
        return super().get_new_connection(conn_params)
