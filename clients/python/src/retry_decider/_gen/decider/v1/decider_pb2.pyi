from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Admission(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ADMISSION_UNSPECIFIED: _ClassVar[Admission]
    ADMISSION_SCOUT: _ClassVar[Admission]
    ADMISSION_PACED: _ClassVar[Admission]
    ADMISSION_EARLY: _ClassVar[Admission]

class Scope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCOPE_UNSPECIFIED: _ClassVar[Scope]
    SCOPE_REQUEST: _ClassVar[Scope]
    SCOPE_KEY: _ClassVar[Scope]
    SCOPE_MODEL: _ClassVar[Scope]
    SCOPE_PROVIDER: _ClassVar[Scope]

class Action(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_UNSPECIFIED: _ClassVar[Action]
    ACTION_RETRY: _ClassVar[Action]
    ACTION_FAIL: _ClassVar[Action]

class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REASON_UNSPECIFIED: _ClassVar[Reason]
    REASON_SERVER_HINT: _ClassVar[Reason]
    REASON_BACKOFF: _ClassVar[Reason]
    REASON_NOT_RETRYABLE: _ClassVar[Reason]
    REASON_CIRCUIT_OPEN: _ClassVar[Reason]
    REASON_UNSAFE_REPLAY: _ClassVar[Reason]
    REASON_RETRIES_EXHAUSTED: _ClassVar[Reason]
    REASON_BUDGET: _ClassVar[Reason]
    REASON_HINT_TOO_LONG: _ClassVar[Reason]
    REASON_DEADLINE: _ClassVar[Reason]
    REASON_FAILOVER: _ClassVar[Reason]

class FailureClass(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAILURE_CLASS_UNSPECIFIED: _ClassVar[FailureClass]
    FAILURE_CLASS_RATE_LIMIT: _ClassVar[FailureClass]
    FAILURE_CLASS_OVERLOADED: _ClassVar[FailureClass]
    FAILURE_CLASS_SERVER: _ClassVar[FailureClass]
    FAILURE_CLASS_TIMEOUT: _ClassVar[FailureClass]
    FAILURE_CLASS_TRANSPORT: _ClassVar[FailureClass]
    FAILURE_CLASS_EMPTY_RESPONSE: _ClassVar[FailureClass]
    FAILURE_CLASS_QUOTA: _ClassVar[FailureClass]
    FAILURE_CLASS_AUTH: _ClassVar[FailureClass]
    FAILURE_CLASS_INVALID_REQUEST: _ClassVar[FailureClass]
    FAILURE_CLASS_CONTEXT_LENGTH: _ClassVar[FailureClass]
    FAILURE_CLASS_CONTENT_FILTER: _ClassVar[FailureClass]
    FAILURE_CLASS_NOT_FOUND: _ClassVar[FailureClass]
    FAILURE_CLASS_CANCELED: _ClassVar[FailureClass]
    FAILURE_CLASS_UNKNOWN: _ClassVar[FailureClass]

class Advice(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ADVICE_UNSPECIFIED: _ClassVar[Advice]
    ADVICE_SHRINK_REQUEST: _ClassVar[Advice]
    ADVICE_FIX_CREDENTIALS: _ClassVar[Advice]
    ADVICE_ADD_CREDIT: _ClassVar[Advice]
    ADVICE_SWITCH_PROVIDER: _ClassVar[Advice]
    ADVICE_RETRY_LATER: _ClassVar[Advice]
    ADVICE_FIX_REQUEST: _ClassVar[Advice]
    ADVICE_CHANGE_CONTENT: _ClassVar[Advice]
    ADVICE_CHECK_MODEL: _ClassVar[Advice]
    ADVICE_FIX_CONNECTION: _ClassVar[Advice]
    ADVICE_CHECK_EFFECTS: _ClassVar[Advice]
    ADVICE_INSPECT_ERROR: _ClassVar[Advice]
ADMISSION_UNSPECIFIED: Admission
ADMISSION_SCOUT: Admission
ADMISSION_PACED: Admission
ADMISSION_EARLY: Admission
SCOPE_UNSPECIFIED: Scope
SCOPE_REQUEST: Scope
SCOPE_KEY: Scope
SCOPE_MODEL: Scope
SCOPE_PROVIDER: Scope
ACTION_UNSPECIFIED: Action
ACTION_RETRY: Action
ACTION_FAIL: Action
REASON_UNSPECIFIED: Reason
REASON_SERVER_HINT: Reason
REASON_BACKOFF: Reason
REASON_NOT_RETRYABLE: Reason
REASON_CIRCUIT_OPEN: Reason
REASON_UNSAFE_REPLAY: Reason
REASON_RETRIES_EXHAUSTED: Reason
REASON_BUDGET: Reason
REASON_HINT_TOO_LONG: Reason
REASON_DEADLINE: Reason
REASON_FAILOVER: Reason
FAILURE_CLASS_UNSPECIFIED: FailureClass
FAILURE_CLASS_RATE_LIMIT: FailureClass
FAILURE_CLASS_OVERLOADED: FailureClass
FAILURE_CLASS_SERVER: FailureClass
FAILURE_CLASS_TIMEOUT: FailureClass
FAILURE_CLASS_TRANSPORT: FailureClass
FAILURE_CLASS_EMPTY_RESPONSE: FailureClass
FAILURE_CLASS_QUOTA: FailureClass
FAILURE_CLASS_AUTH: FailureClass
FAILURE_CLASS_INVALID_REQUEST: FailureClass
FAILURE_CLASS_CONTEXT_LENGTH: FailureClass
FAILURE_CLASS_CONTENT_FILTER: FailureClass
FAILURE_CLASS_NOT_FOUND: FailureClass
FAILURE_CLASS_CANCELED: FailureClass
FAILURE_CLASS_UNKNOWN: FailureClass
ADVICE_UNSPECIFIED: Advice
ADVICE_SHRINK_REQUEST: Advice
ADVICE_FIX_CREDENTIALS: Advice
ADVICE_ADD_CREDIT: Advice
ADVICE_SWITCH_PROVIDER: Advice
ADVICE_RETRY_LATER: Advice
ADVICE_FIX_REQUEST: Advice
ADVICE_CHANGE_CONTENT: Advice
ADVICE_CHECK_MODEL: Advice
ADVICE_FIX_CONNECTION: Advice
ADVICE_CHECK_EFFECTS: Advice
ADVICE_INSPECT_ERROR: Advice

class DecideRequest(_message.Message):
    __slots__ = ("status", "body", "retry_after", "attempt", "context", "headers", "error", "request_id", "provider", "model", "elapsed_ms", "remaining_ms", "output_started", "non_idempotent", "circuit_open", "waiting", "recent_attempts", "recent_failures", "explain", "history", "line", "routes", "route")
    class ContextEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class HeadersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    STATUS_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    HEADERS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    REMAINING_MS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_STARTED_FIELD_NUMBER: _ClassVar[int]
    NON_IDEMPOTENT_FIELD_NUMBER: _ClassVar[int]
    CIRCUIT_OPEN_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    RECENT_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    RECENT_FAILURES_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    status: int
    body: str
    retry_after: str
    attempt: int
    context: _containers.ScalarMap[str, str]
    headers: _containers.ScalarMap[str, str]
    error: str
    request_id: str
    provider: str
    model: str
    elapsed_ms: int
    remaining_ms: int
    output_started: bool
    non_idempotent: bool
    circuit_open: bool
    waiting: int
    recent_attempts: int
    recent_failures: int
    explain: bool
    history: str
    line: LineState
    routes: _containers.RepeatedCompositeFieldContainer[Route]
    route: str
    def __init__(self, status: _Optional[int] = ..., body: _Optional[str] = ..., retry_after: _Optional[str] = ..., attempt: _Optional[int] = ..., context: _Optional[_Mapping[str, str]] = ..., headers: _Optional[_Mapping[str, str]] = ..., error: _Optional[str] = ..., request_id: _Optional[str] = ..., provider: _Optional[str] = ..., model: _Optional[str] = ..., elapsed_ms: _Optional[int] = ..., remaining_ms: _Optional[int] = ..., output_started: bool = ..., non_idempotent: bool = ..., circuit_open: bool = ..., waiting: _Optional[int] = ..., recent_attempts: _Optional[int] = ..., recent_failures: _Optional[int] = ..., explain: bool = ..., history: _Optional[str] = ..., line: _Optional[_Union[LineState, _Mapping]] = ..., routes: _Optional[_Iterable[_Union[Route, _Mapping]]] = ..., route: _Optional[str] = ...) -> None: ...

class LineState(_message.Message):
    __slots__ = ("memory", "waiting", "failed_before", "sent_before", "since_closed_ms", "closed_ms", "admission", "under_way", "attempt_ms")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    FAILED_BEFORE_FIELD_NUMBER: _ClassVar[int]
    SENT_BEFORE_FIELD_NUMBER: _ClassVar[int]
    SINCE_CLOSED_MS_FIELD_NUMBER: _ClassVar[int]
    CLOSED_MS_FIELD_NUMBER: _ClassVar[int]
    ADMISSION_FIELD_NUMBER: _ClassVar[int]
    UNDER_WAY_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_MS_FIELD_NUMBER: _ClassVar[int]
    memory: str
    waiting: int
    failed_before: _containers.RepeatedScalarFieldContainer[int]
    sent_before: int
    since_closed_ms: int
    closed_ms: int
    admission: Admission
    under_way: bool
    attempt_ms: int
    def __init__(self, memory: _Optional[str] = ..., waiting: _Optional[int] = ..., failed_before: _Optional[_Iterable[int]] = ..., sent_before: _Optional[int] = ..., since_closed_ms: _Optional[int] = ..., closed_ms: _Optional[int] = ..., admission: _Optional[_Union[Admission, str]] = ..., under_way: bool = ..., attempt_ms: _Optional[int] = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ("name", "provider", "model", "account", "closed_ms", "context_tokens", "origin", "callers_key", "hold_ms")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ACCOUNT_FIELD_NUMBER: _ClassVar[int]
    CLOSED_MS_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    CALLERS_KEY_FIELD_NUMBER: _ClassVar[int]
    HOLD_MS_FIELD_NUMBER: _ClassVar[int]
    name: str
    provider: str
    model: str
    account: str
    closed_ms: int
    context_tokens: int
    origin: str
    callers_key: bool
    hold_ms: int
    def __init__(self, name: _Optional[str] = ..., provider: _Optional[str] = ..., model: _Optional[str] = ..., account: _Optional[str] = ..., closed_ms: _Optional[int] = ..., context_tokens: _Optional[int] = ..., origin: _Optional[str] = ..., callers_key: bool = ..., hold_ms: _Optional[int] = ...) -> None: ...

class DecideResponse(_message.Message):
    __slots__ = ("action", "delay_ms", "reason", "failure_class", "group", "hint_ms", "max_retries", "resume", "advice", "message", "policy_version", "trace", "history", "uncertain", "scope", "close_line", "skip_line", "route", "fallback_routes", "keep_error", "route_outcomes", "caller_deadline")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    DELAY_MS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FAILURE_CLASS_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    HINT_MS_FIELD_NUMBER: _ClassVar[int]
    MAX_RETRIES_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    POLICY_VERSION_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    UNCERTAIN_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    CLOSE_LINE_FIELD_NUMBER: _ClassVar[int]
    SKIP_LINE_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    FALLBACK_ROUTES_FIELD_NUMBER: _ClassVar[int]
    KEEP_ERROR_FIELD_NUMBER: _ClassVar[int]
    ROUTE_OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    CALLER_DEADLINE_FIELD_NUMBER: _ClassVar[int]
    action: Action
    delay_ms: int
    reason: Reason
    failure_class: FailureClass
    group: str
    hint_ms: int
    max_retries: int
    resume: bool
    advice: Advice
    message: str
    policy_version: str
    trace: _containers.RepeatedCompositeFieldContainer[TraceStep]
    history: str
    uncertain: bool
    scope: Scope
    close_line: LineClosure
    skip_line: bool
    route: str
    fallback_routes: _containers.RepeatedScalarFieldContainer[str]
    keep_error: bool
    route_outcomes: _containers.RepeatedCompositeFieldContainer[RouteOutcome]
    caller_deadline: bool
    def __init__(self, action: _Optional[_Union[Action, str]] = ..., delay_ms: _Optional[int] = ..., reason: _Optional[_Union[Reason, str]] = ..., failure_class: _Optional[_Union[FailureClass, str]] = ..., group: _Optional[str] = ..., hint_ms: _Optional[int] = ..., max_retries: _Optional[int] = ..., resume: bool = ..., advice: _Optional[_Union[Advice, str]] = ..., message: _Optional[str] = ..., policy_version: _Optional[str] = ..., trace: _Optional[_Iterable[_Union[TraceStep, _Mapping]]] = ..., history: _Optional[str] = ..., uncertain: bool = ..., scope: _Optional[_Union[Scope, str]] = ..., close_line: _Optional[_Union[LineClosure, _Mapping]] = ..., skip_line: bool = ..., route: _Optional[str] = ..., fallback_routes: _Optional[_Iterable[str]] = ..., keep_error: bool = ..., route_outcomes: _Optional[_Iterable[_Union[RouteOutcome, _Mapping]]] = ..., caller_deadline: bool = ...) -> None: ...

class LineClosure(_message.Message):
    __slots__ = ("hold_ms", "scout_ms", "pace", "max_wait_ms", "max_elapsed_ms", "context_limits", "memory", "divert_ms", "other_routes")
    HOLD_MS_FIELD_NUMBER: _ClassVar[int]
    SCOUT_MS_FIELD_NUMBER: _ClassVar[int]
    PACE_FIELD_NUMBER: _ClassVar[int]
    MAX_WAIT_MS_FIELD_NUMBER: _ClassVar[int]
    MAX_ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_LIMITS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    DIVERT_MS_FIELD_NUMBER: _ClassVar[int]
    OTHER_ROUTES_FIELD_NUMBER: _ClassVar[int]
    hold_ms: int
    scout_ms: int
    pace: _containers.RepeatedCompositeFieldContainer[PaceStep]
    max_wait_ms: int
    max_elapsed_ms: int
    context_limits: _containers.RepeatedCompositeFieldContainer[ContextLimit]
    memory: str
    divert_ms: int
    other_routes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, hold_ms: _Optional[int] = ..., scout_ms: _Optional[int] = ..., pace: _Optional[_Iterable[_Union[PaceStep, _Mapping]]] = ..., max_wait_ms: _Optional[int] = ..., max_elapsed_ms: _Optional[int] = ..., context_limits: _Optional[_Iterable[_Union[ContextLimit, _Mapping]]] = ..., memory: _Optional[str] = ..., divert_ms: _Optional[int] = ..., other_routes: _Optional[_Iterable[str]] = ...) -> None: ...

class PaceStep(_message.Message):
    __slots__ = ("duration_ms", "gap_us")
    DURATION_MS_FIELD_NUMBER: _ClassVar[int]
    GAP_US_FIELD_NUMBER: _ClassVar[int]
    duration_ms: int
    gap_us: int
    def __init__(self, duration_ms: _Optional[int] = ..., gap_us: _Optional[int] = ...) -> None: ...

class ContextLimit(_message.Message):
    __slots__ = ("key", "values", "max_wait_ms", "max_elapsed_ms")
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    MAX_WAIT_MS_FIELD_NUMBER: _ClassVar[int]
    MAX_ELAPSED_MS_FIELD_NUMBER: _ClassVar[int]
    key: str
    values: _containers.RepeatedScalarFieldContainer[str]
    max_wait_ms: int
    max_elapsed_ms: int
    def __init__(self, key: _Optional[str] = ..., values: _Optional[_Iterable[str]] = ..., max_wait_ms: _Optional[int] = ..., max_elapsed_ms: _Optional[int] = ...) -> None: ...

class RouteOutcome(_message.Message):
    __slots__ = ("route", "status", "failure_class")
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_CLASS_FIELD_NUMBER: _ClassVar[int]
    route: str
    status: int
    failure_class: FailureClass
    def __init__(self, route: _Optional[str] = ..., status: _Optional[int] = ..., failure_class: _Optional[_Union[FailureClass, str]] = ...) -> None: ...

class TraceStep(_message.Message):
    __slots__ = ("stage", "subject", "detail", "layer")
    STAGE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LAYER_FIELD_NUMBER: _ClassVar[int]
    stage: str
    subject: str
    detail: str
    layer: str
    def __init__(self, stage: _Optional[str] = ..., subject: _Optional[str] = ..., detail: _Optional[str] = ..., layer: _Optional[str] = ...) -> None: ...

class ReportRequest(_message.Message):
    __slots__ = ("request_id", "attempt", "group", "status", "success", "delay_ms", "provider", "model")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    DELAY_MS_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    attempt: int
    group: str
    status: int
    success: bool
    delay_ms: int
    provider: str
    model: str
    def __init__(self, request_id: _Optional[str] = ..., attempt: _Optional[int] = ..., group: _Optional[str] = ..., status: _Optional[int] = ..., success: bool = ..., delay_ms: _Optional[int] = ..., provider: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class ReportResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetPolicyRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetPolicyResponse(_message.Message):
    __slots__ = ("version", "source", "load_time", "last_error", "last_error_time", "groups", "warnings")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LOAD_TIME_FIELD_NUMBER: _ClassVar[int]
    LAST_ERROR_FIELD_NUMBER: _ClassVar[int]
    LAST_ERROR_TIME_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    version: str
    source: str
    load_time: _timestamp_pb2.Timestamp
    last_error: str
    last_error_time: _timestamp_pb2.Timestamp
    groups: _containers.RepeatedScalarFieldContainer[str]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[str] = ..., source: _Optional[str] = ..., load_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., last_error: _Optional[str] = ..., last_error_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., groups: _Optional[_Iterable[str]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...
