"""An error in answer to each request that cannot be served. By itself, pygls leaves some unanswered."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class _Malformed(dict[str, Any]):
    """A message whose parameters do not fit its method."""


class Protocol(LanguageServerProtocol):
    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            return _Malformed(data)

    def handle_message(self, message: Any) -> None:
        codes = types.ErrorCodes
        if isinstance(message, _Malformed) and isinstance(method := message.get("method"), str):
            if "id" in message and method not in types.METHOD_TO_TYPES:
                self.refuse(message["id"], codes.MethodNotFound, f"there is no method {method}")
            elif "id" in message:
                self.refuse(message["id"], codes.InvalidParams, f"the parameters do not fit {method}")
        elif getattr(message, "jsonrpc", None) != self.VERSION:
            number = message.get("id") if isinstance(message, dict) else getattr(message, "id", None)
            self.refuse(number, codes.InvalidRequest, "this is not a JSON-RPC 2.0 message")
        elif (method := getattr(message, "method", None)) in (None, types.EXIT) or self._is_ready_for(method):
            super().handle_message(message)
        elif hasattr(message, "id") and self._workspace is None:
            self.refuse(message.id, codes.ServerNotInitialized, "initialize must come first")
        elif hasattr(message, "id"):
            self.refuse(message.id, codes.InvalidRequest, f"{method} comes too late")

    def refuse(self, number: object, code: int, reason: str) -> None:
        number = number if isinstance(number, int | str) else None
        self._send_data({"jsonrpc": self.VERSION, "id": number, "error": {"code": code, "message": reason}})

    def _get_handler(self, feature_name: str) -> Any:
        """The server keeps the open documents itself, since pygls also ends lines where the protocol does not."""
        is_ours = feature_name.startswith("textDocument/did") and feature_name in self.fm.features
        return self.fm.features[feature_name] if is_ours else super()._get_handler(feature_name)

    def _is_ready_for(self, method: object) -> bool:
        return not self._shutdown and (method == types.INITIALIZE) == (self._workspace is None)
