<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 8 devices, NVLink domains of 8 at 450 GB/s.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="H100 SXM"/>
  <prop id="flops_fp32" value="67 TFLOP/s"/>
  <prop id="flops_tf32" value="494500000000000"/>
  <prop id="flops_fp8" value="1.979e+15"/>
  <prop id="memory" value="85520809984"/>
  <prop id="runtime_memory" value="1.50 GB"/>
  <prop id="memory_bandwidth" value="3.35 TB/s"/>
  <prop id="rated_power" value="700 W"/>
  <prop id="min_power_limit" value="200 W"/>
  <prop id="static_power" value="120 W"/>
  <prop id="min_voltage_share" value="0.75"/>
  <prop id="sustained_clock" value="0.77"/>
  <prop id="attention_relief" value="0.282"/>
  <prop id="clock_spread" value="0.00556"/>
  <prop id="matmul_efficiency" value="0.778"/>
  <prop id="fp8_matmul_efficiency" value="0.78"/>
  <prop id="blockwise_matmul_efficiency" value="0.672"/>
  <prop id="unaligned_efficiency" value="0.632"/>
  <prop id="accumulation_share" value="0.323"/>
  <prop id="scan_efficiency" value="0.561"/>
  <prop id="strided_element_time" value="4.19e-10"/>
  <prop id="memory_efficiency" value="0.91"/>
  <prop id="matmul_memory_efficiency" value="0.861"/>
  <prop id="norm_efficiency" value="0.848"/>
  <prop id="softmax_efficiency" value="0.697"/>
  <prop id="activation_efficiency" value="0.848"/>
  <prop id="embedding_efficiency" value="0.857"/>
  <prop id="optimizer_efficiency" value="0.848"/>
  <prop id="flash1_efficiency" value="0.226"/>
  <prop id="flash2_efficiency" value="0.419"/>
  <prop id="vendor_attention_efficiency" value="0.73"/>
  <prop id="attention_backward_efficiency" value="0.843"/>
  <prop id="flash1_startup_keys" value="132"/>
  <prop id="flash2_startup_keys" value="210"/>
  <prop id="vendor_attention_startup_keys" value="418"/>
  <prop id="flash2_tail_tiles" value="0.822"/>
  <prop id="vendor_attention_tail_tiles" value="0.165"/>
  <prop id="flash1_reload_share" value="0.178"/>
  <prop id="flash2_softmax_share" value="0.185"/>
  <prop id="vendor_attention_softmax_share" value="0.232"/>
  <prop id="head_dim_multiple" value="32"/>
  <prop id="compute_units" value="132"/>
  <prop id="tile" value="128"/>
  <prop id="tile_latency" value="654 ns"/>
  <prop id="tile_bandwidth" value="24.2 TB/s"/>
  <prop id="kernel_latency" value="1.05 us"/>
  <prop id="matmul_latency" value="1.73 us"/>
  <prop id="collective_latency" value="5.20 us"/>
  <prop id="collective_share" value="0.138"/>
  <prop id="overlap_efficiency" value="0.569"/>
  <prop id="nccl.all_to_all" value="pxn"/>
  <prop id="nccl.tree_efficiency" value="0.72"/>
  <prop id="nccl.nvls_efficiency" value="0.849"/>
  <prop id="nccl.ll_efficiency" value="0.388"/>
  <prop id="nccl.ll128_efficiency" value="0.7"/>
  <prop id="nccl.nvls_latency" value="31.5 us"/>
  <prop id="nccl.step_latency" value="1e-07"/>
  <prop id="nccl.simple_trips" value="2.81"/>
  <prop id="nccl.chunk_latency" value="10.6 us"/>
  <prop id="nccl.copy_bandwidth" value="1.35 TB/s"/>
  <prop id="nccl.peer_latency" value="4.16 us"/>
  <prop id="nccl.peer_bandwidth" value="24.9 GB/s"/>
  <prop id="nccl.light_occupancy" value="0.5"/>
  <prop id="dispatch_efficiency" value="0.908"/>
  <prop id="dispatch_latency" value="40.2 us"/>
  <prop id="deepep_sm_bandwidth" value="26 GB/s"/>
  <prop id="deepepv2_sm_bandwidth" value="70 GB/s"/>
  <prop id="hybridep_sm_bandwidth" value="70 GB/s"/>
  <prop id="deepep_copy_time" value="170 ns"/>
  <prop id="deepepv2_copy_time" value="6e-08"/>
  <prop id="hybridep_copy_time" value="6e-08"/>
  <prop id="deepep_relay_latency" value="108 us"/>
  <prop id="deepepv2_relay_latency" value="15.9 us"/>
  <prop id="hybridep_relay_latency" value="226 us"/>
  <prop id="host_devices" value="8"/>
  <prop id="host_bandwidth" value="50 GB/s"/>
  <prop id="host_memory" value="2199023255552"/>
  <prop id="host_memory_bandwidth" value="614 GB/s"/>
  <prop id="host_optimizer_bandwidth" value="265 GB/s"/>
  <prop id="nvme_bandwidth" value="28 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="nvlink0" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink1" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink2" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink3" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink4" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink5" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink6" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink7" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic0" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic1" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic2" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic3" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic4" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic5" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic6" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic7" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="uplink0" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink1" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink2" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink3" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink4" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink5" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink6" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink7" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="pcie0" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie1" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie2" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie3" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie4" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie5" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie6" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie7" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="memory0" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="nvme0" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="cpu0" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <zone id="pod0" routing="DijkstraCache">
    <host id="gpu0" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="host_memory0" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="0"/></host>
    <host id="host_nvme0" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="0"/></host>
    <host id="host_cpu0" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="0"/></host>
    <host id="gpu1" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu2" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu3" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu4" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu5" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu6" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu7" speed="989Tf"><prop id="node" value="0"/></host>
    <router id="nvswitch0"/>
    <router id="leaf0"/>
    <router id="leaf1"/>
    <router id="leaf2"/>
    <router id="leaf3"/>
    <router id="leaf4"/>
    <router id="leaf5"/>
    <router id="leaf6"/>
    <router id="leaf7"/>
    <router id="spine0"/>
    <route src="gpu0" dst="nvswitch0"><link_ctn id="nvlink0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="leaf0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="nic0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="host_memory0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory0" dst="host_nvme0"><link_ctn id="nvme0" direction="DOWN"/><link_ctn id="memory0"/></route>
    <route src="host_memory0" dst="host_cpu0"><link_ctn id="cpu0"/><link_ctn id="memory0"/></route>
    <route src="gpu1" dst="nvswitch0"><link_ctn id="nvlink1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="leaf1"><link_ctn id="pcie1" direction="UP"/><link_ctn id="nic1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="host_memory0"><link_ctn id="pcie1" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="nvswitch0"><link_ctn id="nvlink2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="leaf2"><link_ctn id="pcie2" direction="UP"/><link_ctn id="nic2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="host_memory0"><link_ctn id="pcie2" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="nvswitch0"><link_ctn id="nvlink3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="leaf3"><link_ctn id="pcie3" direction="UP"/><link_ctn id="nic3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="host_memory0"><link_ctn id="pcie3" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="nvswitch0"><link_ctn id="nvlink4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="leaf4"><link_ctn id="pcie4" direction="UP"/><link_ctn id="nic4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="host_memory0"><link_ctn id="pcie4" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="nvswitch0"><link_ctn id="nvlink5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="leaf5"><link_ctn id="pcie5" direction="UP"/><link_ctn id="nic5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="host_memory0"><link_ctn id="pcie5" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="nvswitch0"><link_ctn id="nvlink6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="leaf6"><link_ctn id="pcie6" direction="UP"/><link_ctn id="nic6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="host_memory0"><link_ctn id="pcie6" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="nvswitch0"><link_ctn id="nvlink7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="leaf7"><link_ctn id="pcie7" direction="UP"/><link_ctn id="nic7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="host_memory0"><link_ctn id="pcie7" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="leaf0" dst="spine0"><link_ctn id="uplink0"/></route>
    <route src="leaf1" dst="spine0"><link_ctn id="uplink1"/></route>
    <route src="leaf2" dst="spine0"><link_ctn id="uplink2"/></route>
    <route src="leaf3" dst="spine0"><link_ctn id="uplink3"/></route>
    <route src="leaf4" dst="spine0"><link_ctn id="uplink4"/></route>
    <route src="leaf5" dst="spine0"><link_ctn id="uplink5"/></route>
    <route src="leaf6" dst="spine0"><link_ctn id="uplink6"/></route>
    <route src="leaf7" dst="spine0"><link_ctn id="uplink7"/></route>
  </zone>
</zone>
</platform>
