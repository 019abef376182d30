import { fields, keepOnly, type AllowedFields, type Hook } from '../hook';

const ALLOWED: AllowedFields = {
  ...fields('agent_action_name', 'trajectory_id', 'execution_id', 'timestamp', 'model_name'),
  tool_info: fields('mcp_server_name', 'mcp_tool_name', 'transcript_path'),
};

/** No payload names the workspace, but Windsurf starts its hooks there. */
export const windsurfHook: Hook = {
  id: 'windsurf',
  blocksAgent: () => true,
  minimal: (payload) => keepOnly(payload, ALLOWED),
};
